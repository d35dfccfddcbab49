version: 1
metadata:
  content_hash:
    linux-64: de21adb1b11d5c1280e31c04e510c0d7
  channels:
  - url: conda-forge
    used_env_vars: []
  platforms:
  - linux-64
  sources:
  - tfenv.toml
  custom_metadata:
    tfenv: '{"format": 2, "tensorflow": "2.22.0", "distribution": "tensorflow-cpu", "python": "3.11", "platform": "linux-64",
      "backend": "conda", "legacy_keras": false, "requested": ["pandas"], "glibc": "2.28", "inputs": "0ed5c4dbefc06d9679a925d2a7ec15a0",
      "imports": ["tool"], "as_of": "2020-01-01", "groups": {"dev": {"requested": ["tool"], "packages": ["tool"]}}, "checksum":
      "6d4c60e63ffa791205130eeb309ec1c4"}'
    tfenv-sizes: '{"pip-1.0-0.tar.bz2": 605625, "python-3.11.0-0_cpython.tar.bz2": 737, "numpy-2.1.0-py3-none-any.whl":
      1043, "pandas-1.0-py3-none-any.whl": 1036, "tensorboard-1.0-py3-none-any.whl": 1111, "tensorflow_cpu-2.22.0-py3-none-any.whl":
      611922, "tool-1.0-py3-none-any.whl": 1278}'
package:
- name: pip
  version: '1.0'
  manager: conda
  platform: linux-64
  dependencies:
    python: ''
  url: conda-forge/linux-64/pip-1.0-0.tar.bz2
  hash:
    md5: c1b17469499fd55a43c9842bbf4c710b
    sha256: cb4bceb61239fe20612ecf54bff1aa9b53e370e4c3994fc4118590ac6d5d1564
  category: main
  optional: false
- name: python
  version: 3.11.0
  manager: conda
  platform: linux-64
  dependencies: {}
  url: conda-forge/linux-64/python-3.11.0-0_cpython.tar.bz2
  hash:
    md5: c66eef34e2bea21f9704cac6aa71792c
    sha256: 9ecf7129a89c29cfca20ba666b7ebe14840c0ec2b7206610f1c74e33bb06e01e
  category: main
  optional: false
- name: numpy
  version: 2.1.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: numpy-2.1.0-py3-none-any.whl
  hash:
    sha256: 77da862b6b04a76c6276b3dcb197fe69ced98eb2805a53b374060e546d4d3985
  category: main
  optional: false
- name: pandas
  version: '1.0'
  manager: pip
  platform: linux-64
  dependencies: {}
  url: pandas-1.0-py3-none-any.whl
  hash:
    sha256: a1817d8401c31e514b3908e440b5000c0c1aa3c96eb7b28e941f17c205984664
  category: main
  optional: false
- name: tensorboard
  version: '1.0'
  manager: pip
  platform: linux-64
  dependencies: {}
  url: tensorboard-1.0-py3-none-any.whl
  hash:
    sha256: 360ccdd8b0a80dda8d74a76083df574fe42c347b13d9b5bbec0a5a741ab9e6b3
  category: main
  optional: false
- name: tensorflow-cpu
  version: 2.22.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: tensorflow_cpu-2.22.0-py3-none-any.whl
  hash:
    sha256: fd5a3e5bf784ecc8a05c79200e20501130de4dd6aac85c6c5c51dc09071c9887
  category: main
  optional: false
- name: tool
  version: '1.0'
  manager: pip
  platform: linux-64
  dependencies: {}
  url: tool-1.0-py3-none-any.whl
  hash:
    sha256: 0d2f7d24bd5db3243e3dd86cfe7714d09d727432299d02ff0761260d6a0df98d
  category: dev
  optional: true
