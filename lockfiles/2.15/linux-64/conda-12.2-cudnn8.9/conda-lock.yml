version: 1
metadata:
  content_hash:
    linux-64: c56d7e6ec5561c8f4933cbf9e3cba1dd
  channels:
  - url: conda-forge
    used_env_vars: []
  platforms:
  - linux-64
  sources:
  - tfenv.toml
  custom_metadata:
    tfenv: |-
      {
       "format": 1,
       "tensorflow": "2.15.1",
       "distribution": "tensorflow",
       "python": "3.11",
       "platform": "linux-64",
       "backend": "conda",
       "stack": "conda-12.2-cudnn8.9",
       "cuda": "12.2",
       "cudnn": "8.9",
       "ptxas": "12.2",
       "legacy_keras": false,
       "requested": [],
       "glibc": "2.17",
       "inputs": "0c177cbf9d9452e871b43f05d688fab4",
       "checksum": "c27c126102e52294b6291f6592b8b3f7"
      }
    tfenv-sizes: |-
      {
       "_openmp_mutex-4.5-20_gnu.conda": 28948,
       "bzip2-1.0.8-hda65f42_10.conda": 257808,
       "ca-certificates-2026.10.18-hbd8a1cb_0.conda": 129191,
       "cuda-crt-tools-12.2.140-ha770c72_1.conda": 26117,
       "cuda-cudart-12.2.140-hd3aeb46_0.conda": 22439,
       "cuda-cudart_linux-64-12.2.140-h59595ed_0.conda": 182931,
       "cuda-cupti-12.2.142-h59595ed_0.conda": 1903223,
       "cuda-nvcc-tools-12.2.140-hd3aeb46_1.conda": 21823964,
       "cuda-nvrtc-12.2.140-hd3aeb46_0.conda": 18376262,
       "cuda-nvvm-tools-12.2.140-h59595ed_1.conda": 11483132,
       "cuda-version-12.2-he2b69de_3.conda": 21053,
       "cudnn-8.9.7.29-h092f7fd_3.conda": 468267309,
       "ld_impl_linux-64-2.46.1-default_hbd61a6d_103.conda": 742109,
       "libcublas-12.2.5.6-hd3aeb46_0.conda": 258710189,
       "libcufft-11.0.8.103-hd3aeb46_0.conda": 62856006,
       "libcurand-10.3.3.141-hd3aeb46_0.conda": 41741843,
       "libcusolver-11.5.2.141-hd3aeb46_0.conda": 79957553,
       "libcusparse-12.1.2.141-hd3aeb46_0.conda": 112121082,
       "libexpat-2.8.5-hd2095e1_0.conda": 77893,
       "libffi-3.7.0-h81df57d_1.conda": 68004,
       "libgcc-16.2.0-ha9f2e26_7.conda": 1058444,
       "libgcc-ng-16.2.0-h69a702a_7.conda": 28616,
       "libgomp-16.2.0-he0feb66_7.conda": 640566,
       "liblzma-5.8.3-hb03c661_1.conda": 112995,
       "libnsl-2.0.1-hb9d3cd8_1.conda": 33731,
       "libnvjitlink-12.9.86-hecca717_2.conda": 30515495,
       "libpython-3.11.17-ha57cdbe_2_cpython.conda": 7820542,
       "libsqlite-3.54.1-h0737f62_100.conda": 980418,
       "libstdcxx-16.2.0-h934c35e_7.conda": 6615436,
       "libstdcxx-ng-16.2.0-hdf11a46_7.conda": 28665,
       "libuuid-2.42.4-hcfc3c73_0.conda": 34442,
       "libxcrypt-4.4.38-h280c20c_0.conda": 101957,
       "libzlib-1.3.2-h25fd6f3_3.conda": 63713,
       "nccl-2.26.5.1-ha44e49d_0.conda": 180506014,
       "ncurses-6.6-hdb14827_1.conda": 911196,
       "openssl-3.6.5-h781a0a9_0.conda": 3195299,
       "packaging-26.3-pyhc364b38_0.conda": 116363,
       "pip-26.2.1-pyh8b19718_0.conda": 1199593,
       "python-3.11.17-h5f976f7_2_cpython.conda": 23328011,
       "readline-8.3-hd6e31c0_1.conda": 348899,
       "setuptools-80.10.2-pyh332efcf_0.conda": 678888,
       "tk-8.6.13-noxft_h1df4ec4_4.conda": 3566806,
       "tzdata-2026c-h151e31d_0.conda": 118849,
       "wheel-0.48.0-pyhd8ed1ab_0.conda": 34528,
       "zstd-1.5.7-hb78ec9c_7.conda": 601301,
       "absl_py-2.5.1-py3-none-any.whl": 137673,
       "astunparse-1.6.3-py2.py3-none-any.whl": 12732,
       "certifi-2026.10.19.post1-py3-none-any.whl": 134047,
       "cffi-2.1.1-cp311-cp311-manylinux2014_x86_64.manylinux_2_17_x86_64.whl": 217807,
       "charset_normalizer-3.5.3-cp311-cp311-manylinux1_x86_64.manylinux_2_28_x86_64.manylinux_2_5_x86_64.whl": 263382,
       "cryptography-51.0.1-cp311-abi3-manylinux2014_x86_64.manylinux_2_17_x86_64.whl": 4884956,
       "flatbuffers-26.12.11-py3-none-any.whl": 30962,
       "gast-0.7.0-py3-none-any.whl": 22966,
       "google_auth-2.63.7-py3-none-any.whl": 283441,
       "google_auth_oauthlib-1.6.0-py3-none-any.whl": 21633,
       "google_pasta-0.2.0-py3-none-any.whl": 57471,
       "grpcio-1.86.1-cp311-cp311-manylinux2014_x86_64.manylinux_2_17_x86_64.whl": 7414287,
       "h5py-3.14.0-cp311-cp311-manylinux_2_17_x86_64.manylinux2014_x86_64.whl": 4516618,
       "idna-3.22-py3-none-any.whl": 70668,
       "keras-2.15.0-py3-none-any.whl": 1710438,
       "libclang-18.1.1-py2.py3-none-manylinux2010_x86_64.whl": 24515943,
       "markdown-3.11.4-py3-none-any.whl": 119551,
       "markupsafe-3.0.4-cp311-cp311-manylinux2014_x86_64.manylinux_2_17_x86_64.manylinux_2_28_x86_64.whl": 22961,
       "ml_dtypes-0.3.2-cp311-cp311-manylinux_2_17_x86_64.manylinux2014_x86_64.whl": 2164071,
       "numpy-1.26.4-cp311-cp311-manylinux_2_17_x86_64.manylinux2014_x86_64.whl": 18252005,
       "oauthlib-4.0.1-py3-none-any.whl": 161934,
       "opt_einsum-3.4.0-py3-none-any.whl": 71932,
       "protobuf-4.25.9-cp37-abi3-manylinux2014_x86_64.whl": 295178,
       "pyasn1-0.6.5-py3-none-any.whl": 84807,
       "pyasn1_modules-0.4.2-py3-none-any.whl": 181259,
       "pycparser-3.12-py3-none-any.whl": 62600,
       "requests-2.34.2-py3-none-any.whl": 73075,
       "requests_oauthlib-2.0.0-py2.py3-none-any.whl": 24179,
       "six-1.17.0-py2.py3-none-any.whl": 11050,
       "tensorboard-2.15.2-py3-none-any.whl": 5539713,
       "tensorboard_data_server-0.7.2-py3-none-any.whl": 2356,
       "tensorflow-2.15.1-cp311-cp311-manylinux_2_17_x86_64.manylinux2014_x86_64.whl": 475258663,
       "tensorflow_estimator-2.15.0-py2.py3-none-any.whl": 441974,
       "tensorflow_io_gcs_filesystem-0.37.1-cp311-cp311-manylinux_2_17_x86_64.manylinux2014_x86_64.whl": 5085736,
       "termcolor-3.4.0-py3-none-any.whl": 11620,
       "typing_extensions-4.16.0-py3-none-any.whl": 45571,
       "urllib3-2.8.1-py3-none-any.whl": 137362,
       "werkzeug-3.1.9-py3-none-any.whl": 228700,
       "wrapt-1.14.2-cp311-cp311-manylinux1_x86_64.manylinux_2_28_x86_64.manylinux_2_5_x86_64.whl": 77384
      }
package:
- name: _openmp_mutex
  version: '4.5'
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgomp: '>=7.5.0'
  url: conda-forge/linux-64/_openmp_mutex-4.5-20_gnu.conda
  hash:
    md5: a9f577daf3de00bca7c3c76c0ecbd1de
    sha256: 1dd3fffd892081df9726d7eb7e0dea6198962ba775bd88842135a4ddb4deb3c9
  category: main
  optional: false
- name: bzip2
  version: 1.0.8
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
  url: conda-forge/linux-64/bzip2-1.0.8-hda65f42_10.conda
  hash:
    md5: e675fabcf81499adc7edf58124fb1e01
    sha256: 1a0d382c515ebf55f8ee1f38c8b81bc95af5c2acc42ad53b66bc5df932032f96
  category: main
  optional: false
- name: ca-certificates
  version: 2026.10.18
  manager: conda
  platform: linux-64
  dependencies:
    __unix: ''
  url: conda-forge/noarch/ca-certificates-2026.10.18-hbd8a1cb_0.conda
  hash:
    md5: f9f6a9cf041f31438b034dac016e6429
    sha256: d65aa0c8990f34e1e86e6b505c8a149fea6cfbfcccef087a77c0bcb0b4fbe159
  category: main
  optional: false
- name: cuda-crt-tools
  version: 12.2.140
  manager: conda
  platform: linux-64
  dependencies:
    cuda-version: '>=12.2,<12.3.0a0'
  url: conda-forge/linux-64/cuda-crt-tools-12.2.140-ha770c72_1.conda
  hash:
    md5: 0fa4f2a6410f1a247ac2a6383271cc45
    sha256: 3d1248596057eba3728ae1ffd5e8fa1cb60e2d7cb6918e5b958da3581494133c
  category: main
  optional: false
- name: cuda-cudart
  version: 12.2.140
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-cudart_linux-64: 12.2.140 h59595ed_0
    cuda-version: '>=12.2,<12.3.0a0'
    libgcc-ng: '>=12'
    libstdcxx-ng: '>=12'
  url: conda-forge/linux-64/cuda-cudart-12.2.140-hd3aeb46_0.conda
  hash:
    md5: a56ac0ba7fef3318f3ff321dc88b54cf
    sha256: 66e51b2ec10af9f157e240472c1a92130ad1fc41fd001b7fb27d48a96492f19e
  category: main
  optional: false
- name: cuda-cudart_linux-64
  version: 12.2.140
  manager: conda
  platform: linux-64
  dependencies:
    cuda-version: '>=12.2,<12.3.0a0'
  url: conda-forge/noarch/cuda-cudart_linux-64-12.2.140-h59595ed_0.conda
  hash:
    md5: 24296cbac2b0aa1fa2d3ce9ac24477b8
    sha256: 90d639ddee41c9e87495571aa66c5b7083a9b9fffea52b6bda5e8486e3cc10cb
  category: main
  optional: false
- name: cuda-cupti
  version: 12.2.142
  manager: conda
  platform: linux-64
  dependencies:
    cuda-version: '>=12.2,<12.3.0a0'
    libgcc-ng: '>=12'
    libstdcxx-ng: '>=12'
  url: conda-forge/linux-64/cuda-cupti-12.2.142-h59595ed_0.conda
  hash:
    md5: 6bae740b20586fd0df430f50c9928173
    sha256: 8ca712594d3775909b336defa8df9c3a082c10e62b604ffcf4a6fda1f0c0a54a
  category: main
  optional: false
- name: cuda-nvcc-tools
  version: 12.2.140
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-crt-tools: 12.2.140 ha770c72_1
    cuda-nvvm-tools: 12.2.140 h59595ed_1
    cuda-version: '>=12.2,<12.3.0a0'
    libgcc-ng: '>=12'
    libstdcxx-ng: '>=12'
  url: conda-forge/linux-64/cuda-nvcc-tools-12.2.140-hd3aeb46_1.conda
  hash:
    md5: bb030f45186161221d130fbd7339595d
    sha256: 116dbb1f1aadcb15de5038a8998fbc349ec65d8688f528d06d4fddde79288ec8
  category: main
  optional: false
- name: cuda-nvrtc
  version: 12.2.140
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-version: '>=12.2,<12.3.0a0'
    libgcc-ng: '>=12'
    libstdcxx-ng: '>=12'
  url: conda-forge/linux-64/cuda-nvrtc-12.2.140-hd3aeb46_0.conda
  hash:
    md5: e8785bdc674cefa4e21483e45abeff2f
    sha256: 65c2eb098d4c3a7c84be51fc7252c25b37701806ed45b713069244d4f9b38655
  category: main
  optional: false
- name: cuda-nvvm-tools
  version: 12.2.140
  manager: conda
  platform: linux-64
  dependencies:
    cuda-version: '>=12.2,<12.3.0a0'
    libgcc-ng: '>=12'
    libstdcxx-ng: '>=12'
  url: conda-forge/linux-64/cuda-nvvm-tools-12.2.140-h59595ed_1.conda
  hash:
    md5: 872c4d211111a1e839ad6838ad563dec
    sha256: 5b2dd47af55d921edfca9f755eb7e8ef8e2521d5c96110b0567ac28d548ad018
  category: main
  optional: false
- name: cuda-version
  version: '12.2'
  manager: conda
  platform: linux-64
  dependencies: {}
  url: conda-forge/noarch/cuda-version-12.2-he2b69de_3.conda
  hash:
    md5: 724eeb8812ebe12e2bb6bdcb86fcaf23
    sha256: bc1b82549e098809d10e222fd5e283c21a2caa0e94fdbbc6740103b5b2b20af6
  category: main
  optional: false
- name: cudnn
  version: 8.9.7.29
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-nvrtc: ''
    cuda-version: '>=12.0,<13.0a0'
    libcublas: ''
    libgcc-ng: '>=12'
    libstdcxx-ng: '>=12'
    libzlib: '>=1.2.13,<2.0.0a0'
  url: conda-forge/linux-64/cudnn-8.9.7.29-h092f7fd_3.conda
  hash:
    md5: 2242eab289d88f2f819f8aee5aa49823
    sha256: 27156736f5a0a30e6fb426f35216b903968b58bdf209d0a04b6eeb6530838456
  category: main
  optional: false
- name: ld_impl_linux-64
  version: 2.46.1
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    zstd: '>=1.5.7,<1.6.0a0'
  url: conda-forge/linux-64/ld_impl_linux-64-2.46.1-default_hbd61a6d_103.conda
  hash:
    md5: 2362c70e7e79827c32db35547d9c179b
    sha256: 901649b1edbe841fd4ee7e2d491a05184ed540eb01cdae506872f344babc1d28
  category: main
  optional: false
- name: libcublas
  version: 12.2.5.6
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-nvrtc: ''
    cuda-version: '>=12.2,<12.3.0a0'
    libgcc-ng: '>=12'
    libstdcxx-ng: '>=12'
  url: conda-forge/linux-64/libcublas-12.2.5.6-hd3aeb46_0.conda
  hash:
    md5: c216c28589360a5acee904b480911c14
    sha256: 7af6a21b53736b5a53c1044808ffd781a6ee1f0a66b618bf3c834a71bdb706aa
  category: main
  optional: false
- name: libcufft
  version: 11.0.8.103
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-version: '>=12.2,<12.3.0a0'
    libgcc-ng: '>=12'
    libstdcxx-ng: '>=12'
  url: conda-forge/linux-64/libcufft-11.0.8.103-hd3aeb46_0.conda
  hash:
    md5: e6ca97f313721442e41e725ce7b3b75a
    sha256: af72a643d81c2401be7e5ccb8f2eb033e8254531ccd521101e9af8609817b5bf
  category: main
  optional: false
- name: libcurand
  version: 10.3.3.141
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-version: '>=12.2,<12.3.0a0'
    libgcc-ng: '>=12'
    libstdcxx-ng: '>=12'
  url: conda-forge/linux-64/libcurand-10.3.3.141-hd3aeb46_0.conda
  hash:
    md5: 18b0f2a13505d1cbe34a19cb287a61a0
    sha256: 6692d36e724313b9dbe1e4e85e68e0fa89d95b5ef522f1cf3cef44e4956b0864
  category: main
  optional: false
- name: libcusolver
  version: 11.5.2.141
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-version: '>=12.2,<12.3.0a0'
    libcublas: '>=12.2.5.6,<12.3.0a0'
    libcusparse: '>=12.1.2.141,<12.2.0a0'
    libgcc-ng: '>=12'
    libnvjitlink: '>=12.2.140,<13.0.0a0'
    libstdcxx-ng: '>=12'
  url: conda-forge/linux-64/libcusolver-11.5.2.141-hd3aeb46_0.conda
  hash:
    md5: 4ee6abbff18849a3036a1678771e4800
    sha256: a83322a1ede77e652acc3330d68f0428e28b198c3f7517bd3f1aeaf577232363
  category: main
  optional: false
- name: libcusparse
  version: 12.1.2.141
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-version: '>=12.2,<12.3.0a0'
    libgcc-ng: '>=12'
    libnvjitlink: '>=12.2.140,<13.0.0a0'
    libstdcxx-ng: '>=12'
  url: conda-forge/linux-64/libcusparse-12.1.2.141-hd3aeb46_0.conda
  hash:
    md5: 3b4528c647c041ec53a883023ef4f054
    sha256: 48ab25898ae3315a9dce7f5a5ad2c1d5bce84c78c757f54dce4a43c65d436af4
  category: main
  optional: false
- name: libexpat
  version: 2.8.5
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
  url: conda-forge/linux-64/libexpat-2.8.5-hd2095e1_0.conda
  hash:
    md5: 72cfd2b95b0540247220b42f58a148d7
    sha256: 6de73033a7c5f712c9c5a54124e4581e025691029835e5bceaf10a333a7e7bc0
  category: main
  optional: false
- name: libffi
  version: 3.7.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
  url: conda-forge/linux-64/libffi-3.7.0-h81df57d_1.conda
  hash:
    md5: 6525a0b06aa4fd390795f0740636a9dd
    sha256: c8c7583ef063bc3c430f1d48298e5ad24f796a35c22ed5b14183325825a61106
  category: main
  optional: false
- name: libgcc
  version: 16.2.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    _openmp_mutex: '>=4.5'
  url: conda-forge/linux-64/libgcc-16.2.0-ha9f2e26_7.conda
  hash:
    md5: 735629b400b70eeab21a2ba8f5b1c2ce
    sha256: e031634c3a928f9594eba868bc46ef5230d6571a364a0c63215b06c4563bfcea
  category: main
  optional: false
- name: libgcc-ng
  version: 16.2.0
  manager: conda
  platform: linux-64
  dependencies:
    libgcc: 16.2.0 ha9f2e26_7
  url: conda-forge/linux-64/libgcc-ng-16.2.0-h69a702a_7.conda
  hash:
    md5: 2005515ac9340f816fb2ac7e83afe553
    sha256: 03b54d7008de080a17cc2174b0e4acd6d06e1c981b2eb19846f46d8f59966034
  category: main
  optional: false
- name: libgomp
  version: 16.2.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
  url: conda-forge/linux-64/libgomp-16.2.0-he0feb66_7.conda
  hash:
    md5: d904c7ddd95e026254b4b80808ee9e12
    sha256: 92a0bb350c7be6a4eedcb4e111c60aefd176018e6b1c009a6e025dbe9bbcd758
  category: main
  optional: false
- name: liblzma
  version: 5.8.3
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
  url: conda-forge/linux-64/liblzma-5.8.3-hb03c661_1.conda
  hash:
    md5: 1390b7c5ac0b1d8e447bc5efa6d3c8c2
    sha256: 9787df8c22a59c9a70d3e5a10db9ad663485e75e9ccc3f09bd092cb7b95e0dab
  category: main
  optional: false
- name: libnsl
  version: 2.0.1
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=13'
  url: conda-forge/linux-64/libnsl-2.0.1-hb9d3cd8_1.conda
  hash:
    md5: d864d34357c3b65a4b731f78c0801dc4
    sha256: 927fe72b054277cde6cb82597d0fcf6baf127dcbce2e0a9d8925a68f1265eef5
  category: main
  optional: false
- name: libnvjitlink
  version: 12.9.86
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-version: '>=12,<12.10.0a0'
    libgcc: '>=14'
    libstdcxx: '>=14'
  url: conda-forge/linux-64/libnvjitlink-12.9.86-hecca717_2.conda
  hash:
    md5: 3461b0f2d5cbb7973d361f9e85241d98
    sha256: 3b1c851f4fc42d347ce1c1606bdd195343a47f121e0fceb7a1f1e5aa1d497da9
  category: main
  optional: false
- name: libpython
  version: 3.11.17
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
  url: conda-forge/linux-64/libpython-3.11.17-ha57cdbe_2_cpython.conda
  hash:
    md5: cb04e9b70b164bd183486d383730cd02
    sha256: 0ea77899926834769e1878e319615d1af1735127941456a646aa255f0b09043b
  category: main
  optional: false
- name: libsqlite
  version: 3.54.1
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
    libzlib: '>=1.3.2,<2.0a0'
  url: conda-forge/linux-64/libsqlite-3.54.1-h0737f62_100.conda
  hash:
    md5: 5fdfd335c3d653e41c1eea1353d827d0
    sha256: 107ba2f9134b45a6fdaf8d2485f432e3a643fdfaf711a325d0c9139b580b3523
  category: main
  optional: false
- name: libstdcxx
  version: 16.2.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: 16.2.0 ha9f2e26_7
  url: conda-forge/linux-64/libstdcxx-16.2.0-h934c35e_7.conda
  hash:
    md5: 9b6707e0caca917fa6ea9ee473f37a5d
    sha256: fa7018298629fc429971fffd6ecba3d27a7b02e4e890d6a93ea01ffebe8cb745
  category: main
  optional: false
- name: libstdcxx-ng
  version: 16.2.0
  manager: conda
  platform: linux-64
  dependencies:
    libstdcxx: 16.2.0 h934c35e_7
  url: conda-forge/linux-64/libstdcxx-ng-16.2.0-hdf11a46_7.conda
  hash:
    md5: 25a23bde5e26d548374f3e02b4669670
    sha256: 337f481db36cc357884f05f404ccd1b3a7e0fc1ee48ec5c884e4281d213bc863
  category: main
  optional: false
- name: libuuid
  version: 2.42.4
  manager: conda
  platform: linux-64
  dependencies:
    libgcc: '>=15'
    __glibc: '>=2.17,<3.0.a0'
  url: conda-forge/linux-64/libuuid-2.42.4-hcfc3c73_0.conda
  hash:
    md5: 54a948337e66706380ff24d6b5fde63f
    sha256: f34b8d1de9a2bf62476d8608057d9b8a918d97444236dc53a47128f2fae79041
  category: main
  optional: false
- name: libxcrypt
  version: 4.4.38
  manager: conda
  platform: linux-64
  dependencies:
    libgcc: '>=14'
    __glibc: '>=2.17,<3.0.a0'
  url: conda-forge/linux-64/libxcrypt-4.4.38-h280c20c_0.conda
  hash:
    md5: f7a7ff5a6ab331e037abd34f379a631d
    sha256: f7e9292dd219a6435bbb1223da9586c3e70d66d169c5a92f08db3f2127df04e9
  category: main
  optional: false
- name: libzlib
  version: 1.3.2
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
  url: conda-forge/linux-64/libzlib-1.3.2-h25fd6f3_3.conda
  hash:
    md5: 0de0122d9570a8ab637c6b73db268389
    sha256: eb8a0db0aa570124f7d2a93d7c7f596e3390df5e047818d873baad32985fc736
  category: main
  optional: false
- name: nccl
  version: 2.26.5.1
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-version: '>=12,<13.0a0'
    libgcc: '>=13'
    libstdcxx: '>=13'
  url: conda-forge/linux-64/nccl-2.26.5.1-ha44e49d_0.conda
  hash:
    md5: 45823c363ce0803d29c4a444e4309634
    sha256: 3a715dab311d045ecd5811b06012ebc7a1b8ce9c899d40952d834bd713fe9ac9
  category: main
  optional: false
- name: ncurses
  version: '6.6'
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
  url: conda-forge/linux-64/ncurses-6.6-hdb14827_1.conda
  hash:
    md5: ee6c0cd80a60961a1f48aa3e0b91f986
    sha256: 5d46557214ed184381dafe835b7c94a474a1c3b307a08a250b1ea4779b44ffb3
  category: main
  optional: false
- name: openssl
  version: 3.6.5
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    ca-certificates: ''
    libgcc: '>=15'
  url: conda-forge/linux-64/openssl-3.6.5-h781a0a9_0.conda
  hash:
    md5: 5a51a2ea653f120240b1a9bf76e0aae9
    sha256: 9c1533f1cf784f0e250919c0c9762d0b0e6bc727a79290ffb7cea1ceca1d038c
  category: main
  optional: false
- name: packaging
  version: '26.3'
  manager: conda
  platform: linux-64
  dependencies:
    python: ''
  url: conda-forge/noarch/packaging-26.3-pyhc364b38_0.conda
  hash:
    md5: 936687ed80f295a1f5dbcf8bd34c252c
    sha256: c432626b16768b8dab228bfb706f7060c2d462a21c516d240f68f2f902b5a044
  category: main
  optional: false
- name: pip
  version: 26.2.1
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.10,<3.13.0a0'
    setuptools: ''
    wheel: ''
  url: conda-forge/noarch/pip-26.2.1-pyh8b19718_0.conda
  hash:
    md5: 77b6cf3b0689d9fc68561df0db9b856d
    sha256: c205bae42eb11b364fe3663a817cbcbc20a8ef544c6b2ff6f391013487117259
  category: main
  optional: false
- name: python
  version: 3.11.17
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    bzip2: '>=1.0.8,<2.0a0'
    ld_impl_linux-64: '>=2.36.1'
    libexpat: '>=2.8.5,<3.0a0'
    libffi: '>=3.7.0,<3.8.0a0'
    libgcc: '>=15'
    liblzma: '>=5.8.3,<6.0a0'
    libnsl: '>=2.0.1,<2.1.0a0'
    libpython: 3.11.17 ha57cdbe_2_cpython
    libsqlite: '>=3.54.0,<4.0a0'
    libuuid: '>=2.42.4,<3.0a0'
    libxcrypt: '>=4.4.38'
    libzlib: '>=1.3.2,<2.0a0'
    ncurses: '>=6.6,<7.0a0'
    openssl: '>=3.5.9,<4.0a0'
    readline: '>=8.3,<9.0a0'
    tk: '>=8.6.13,<8.7.0a0'
    tzdata: ''
  url: conda-forge/linux-64/python-3.11.17-h5f976f7_2_cpython.conda
  hash:
    md5: 473514bec154e4f8729a8475d721ea6c
    sha256: 4429baf50718406938c256b8b65bc4fbbaeb9b1513ba161f618908f302cc03e3
  category: main
  optional: false
- name: readline
  version: '8.3'
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
    ncurses: '>=6.6,<7.0a0'
  url: conda-forge/linux-64/readline-8.3-hd6e31c0_1.conda
  hash:
    md5: 69c01c781e7c8190bbdaf79e3848c5ca
    sha256: 01b3fe073a66e321970d09e04b388708f8cbdca5cdfbfcb7c9eeb470ad10383d
  category: main
  optional: false
- name: setuptools
  version: 80.10.2
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.10'
  url: conda-forge/noarch/setuptools-80.10.2-pyh332efcf_0.conda
  hash:
    md5: 7b446fcbb6779ee479debb4fd7453e6c
    sha256: f5fcb7854d2b7639a5b1aca41dd0f2d5a69a60bbc313e7f192e2dc385ca52f86
  category: main
  optional: false
- name: tk
  version: 8.6.13
  manager: conda
  platform: linux-64
  dependencies:
    libgcc: '>=15'
    __glibc: '>=2.17,<3.0.a0'
    libzlib: '>=1.3.2,<2.0a0'
  url: conda-forge/linux-64/tk-8.6.13-noxft_h1df4ec4_4.conda
  hash:
    md5: 676a2f9b1c4fcf57b70aa5c65f6c60d0
    sha256: a1a241d172c1ccab067ba245206dd048bc3c2d1b84504b53c9468e99adfc16a1
  category: main
  optional: false
- name: tzdata
  version: 2026c
  manager: conda
  platform: linux-64
  dependencies: {}
  url: conda-forge/noarch/tzdata-2026c-h151e31d_0.conda
  hash:
    md5: fcb489df604d100968b737f2cb6076c6
    sha256: b928c30ddcb0e3f544c6eade8352737e6e610e263276b90232db6a578ef899d8
  category: main
  optional: false
- name: wheel
  version: 0.48.0
  manager: conda
  platform: linux-64
  dependencies:
    packaging: '>=24.0'
    python: '>=3.10'
  url: conda-forge/noarch/wheel-0.48.0-pyhd8ed1ab_0.conda
  hash:
    md5: 9a2124517bfd5d792e0f7b86eefdfeb8
    sha256: ba64b29b6d418024cb565081a1799262cb2780d2534ff4c14f76aa858c4286cd
  category: main
  optional: false
- name: zstd
  version: 1.5.7
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libzlib: '>=1.3.2,<2.0a0'
  url: conda-forge/linux-64/zstd-1.5.7-hb78ec9c_7.conda
  hash:
    md5: aa459086047c0e5e27023ab19f8cb86a
    sha256: 47d682b9f6d6ec9eb1a6e6c3e75ea6273e899e78fb7fc59f81d39745009fbc60
  category: main
  optional: false
- name: absl-py
  version: 2.5.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: absl_py-2.5.1-py3-none-any.whl
  hash:
    sha256: 721200f2f0e9960f2ca9dc3a2a706b201f5f75d812c158f059cbbe29eeafbdb8
  category: main
  optional: false
- name: astunparse
  version: 1.6.3
  manager: pip
  platform: linux-64
  dependencies: {}
  url: astunparse-1.6.3-py2.py3-none-any.whl
  hash:
    sha256: c2652417f2c8b5bb325c885ae329bdf3f86424075c4fd1a128674bc6fba4b8e8
  category: main
  optional: false
- name: certifi
  version: 2026.10.19.post1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: certifi-2026.10.19.post1-py3-none-any.whl
  hash:
    sha256: 1324c476b4811eff41a8bc2122cd0bbd4d9c7234c725446d99ab1612b3a7fdd2
  category: main
  optional: false
- name: cffi
  version: 2.1.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: cffi-2.1.1-cp311-cp311-manylinux2014_x86_64.manylinux_2_17_x86_64.whl
  hash:
    sha256: 34e261f78cb6ceaaa36f42f2613f4380d94d9c759a9c73c769ee6e0247364632
  category: main
  optional: false
- name: charset-normalizer
  version: 3.5.3
  manager: pip
  platform: linux-64
  dependencies: {}
  url: charset_normalizer-3.5.3-cp311-cp311-manylinux1_x86_64.manylinux_2_28_x86_64.manylinux_2_5_x86_64.whl
  hash:
    sha256: 2a6f937e0b70133d1f826d0a253331b6fe1a4c874808cc12e16f2fb8177042f4
  category: main
  optional: false
- name: cryptography
  version: 51.0.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: cryptography-51.0.1-cp311-abi3-manylinux2014_x86_64.manylinux_2_17_x86_64.whl
  hash:
    sha256: aed7bd2c5880af4e8dca50e56433c2f796a024fd6320f6eec904e228fccecae9
  category: main
  optional: false
- name: flatbuffers
  version: 26.12.11
  manager: pip
  platform: linux-64
  dependencies: {}
  url: flatbuffers-26.12.11-py3-none-any.whl
  hash:
    sha256: d66fbef33012bcb895eed8254f91ced8c3d5ef4ed6019ae3fe96195edd53e6b3
  category: main
  optional: false
- name: gast
  version: 0.7.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: gast-0.7.0-py3-none-any.whl
  hash:
    sha256: 99cbf1365633a74099f69c59bd650476b96baa5ef196fec88032b00b31ba36f7
  category: main
  optional: false
- name: google-auth
  version: 2.63.7
  manager: pip
  platform: linux-64
  dependencies: {}
  url: google_auth-2.63.7-py3-none-any.whl
  hash:
    sha256: f16b9bebc3ce358cbc1196d2ce052c8aad0742a0ab869ec07f85de586abb6058
  category: main
  optional: false
- name: google-auth-oauthlib
  version: 1.6.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: google_auth_oauthlib-1.6.0-py3-none-any.whl
  hash:
    sha256: e7057df843732e031bbe0f3666172166b4080bccf05df1f6d84bc9993aea6c9b
  category: main
  optional: false
- name: google-pasta
  version: 0.2.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: google_pasta-0.2.0-py3-none-any.whl
  hash:
    sha256: b32482794a366b5366a32c92a9a9201b107821889935a02b3e51f6b432ea84ed
  category: main
  optional: false
- name: grpcio
  version: 1.86.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: grpcio-1.86.1-cp311-cp311-manylinux2014_x86_64.manylinux_2_17_x86_64.whl
  hash:
    sha256: 2b1e31093e4eeab549316de186392c2c7a88fe93d62b394ebe27db2a3a6af3a6
  category: main
  optional: false
- name: h5py
  version: 3.14.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: h5py-3.14.0-cp311-cp311-manylinux_2_17_x86_64.manylinux2014_x86_64.whl
  hash:
    sha256: 723a40ee6505bd354bfd26385f2dae7bbfa87655f4e61bab175a49d72ebfc06b
  category: main
  optional: false
- name: idna
  version: '3.22'
  manager: pip
  platform: linux-64
  dependencies: {}
  url: idna-3.22-py3-none-any.whl
  hash:
    sha256: 31a31af1332d71003834bba75d6ace36b5c68932a27e803d745d3fb0e78988e4
  category: main
  optional: false
- name: keras
  version: 2.15.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: keras-2.15.0-py3-none-any.whl
  hash:
    sha256: 2dcc6d2e30cf9c951064b63c1f4c404b966c59caf09e01f3549138ec8ee0dd1f
  category: main
  optional: false
- name: libclang
  version: 18.1.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: libclang-18.1.1-py2.py3-none-manylinux2010_x86_64.whl
  hash:
    sha256: c533091d8a3bbf7460a00cb6c1a71da93bffe148f172c7d03b1c31fbf8aa2a0b
  category: main
  optional: false
- name: markdown
  version: 3.11.4
  manager: pip
  platform: linux-64
  dependencies: {}
  url: markdown-3.11.4-py3-none-any.whl
  hash:
    sha256: 2e30b19cead1968f391206e184ca67dfe6805c2eb8f383fb07b4dc90f8288075
  category: main
  optional: false
- name: markupsafe
  version: 3.0.4
  manager: pip
  platform: linux-64
  dependencies: {}
  url: markupsafe-3.0.4-cp311-cp311-manylinux2014_x86_64.manylinux_2_17_x86_64.manylinux_2_28_x86_64.whl
  hash:
    sha256: 6da83a088f8ef93b2d483a8232a4dbf4d69d3d8496b568a03c56becac43e1808
  category: main
  optional: false
- name: ml-dtypes
  version: 0.3.2
  manager: pip
  platform: linux-64
  dependencies: {}
  url: ml_dtypes-0.3.2-cp311-cp311-manylinux_2_17_x86_64.manylinux2014_x86_64.whl
  hash:
    sha256: 2c34f2ba9660b21fe1034b608308a01be82bbef2a92fb8199f24dc6bad0d5226
  category: main
  optional: false
- name: numpy
  version: 1.26.4
  manager: pip
  platform: linux-64
  dependencies: {}
  url: numpy-1.26.4-cp311-cp311-manylinux_2_17_x86_64.manylinux2014_x86_64.whl
  hash:
    sha256: 666dbfb6ec68962c033a450943ded891bed2d54e6755e35e5835d63f4f6931d5
  category: main
  optional: false
- name: oauthlib
  version: 4.0.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: oauthlib-4.0.1-py3-none-any.whl
  hash:
    sha256: 498a298876e996301950a5b053d12c31628bb7b895db03666430c69ce182eb61
  category: main
  optional: false
- name: opt-einsum
  version: 3.4.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: opt_einsum-3.4.0-py3-none-any.whl
  hash:
    sha256: 69bb92469f86a1565195ece4ac0323943e83477171b91d24c35afe028a90d7cd
  category: main
  optional: false
- name: protobuf
  version: 4.25.9
  manager: pip
  platform: linux-64
  dependencies: {}
  url: protobuf-4.25.9-cp37-abi3-manylinux2014_x86_64.whl
  hash:
    sha256: 438c636de8fb706a0de94a12a268ef1ae8f5ba5ae655a7671fcda5968ba3c9be
  category: main
  optional: false
- name: pyasn1
  version: 0.6.5
  manager: pip
  platform: linux-64
  dependencies: {}
  url: pyasn1-0.6.5-py3-none-any.whl
  hash:
    sha256: 4017b0fce125096b8573b39c989fdb1a4b19cf761e683398184550fea0e66587
  category: main
  optional: false
- name: pyasn1-modules
  version: 0.4.2
  manager: pip
  platform: linux-64
  dependencies: {}
  url: pyasn1_modules-0.4.2-py3-none-any.whl
  hash:
    sha256: 29253a9207ce32b64c3ac6600edc75368f98473906e8fd1043bd6b5b1de2c14a
  category: main
  optional: false
- name: pycparser
  version: '3.12'
  manager: pip
  platform: linux-64
  dependencies: {}
  url: pycparser-3.12-py3-none-any.whl
  hash:
    sha256: a076f3f489b39b43ed13563a1dafe42447445bec2e294154ec5c57fcdda4c85e
  category: main
  optional: false
- name: requests
  version: 2.34.2
  manager: pip
  platform: linux-64
  dependencies: {}
  url: requests-2.34.2-py3-none-any.whl
  hash:
    sha256: 2a0d60c172f83ac6ab31e4554906c0f3b3588d37b5cb939b1c061f4907e278e0
  category: main
  optional: false
- name: requests-oauthlib
  version: 2.0.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: requests_oauthlib-2.0.0-py2.py3-none-any.whl
  hash:
    sha256: 7dd8a5c40426b779b0868c404bdef9768deccf22749cde15852df527e6269b36
  category: main
  optional: false
- name: six
  version: 1.17.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: six-1.17.0-py2.py3-none-any.whl
  hash:
    sha256: 4721f391ed90541fddacab5acf947aa0d3dc7d27b2e1e8eda2be8970586c3274
  category: main
  optional: false
- name: tensorboard
  version: 2.15.2
  manager: pip
  platform: linux-64
  dependencies: {}
  url: tensorboard-2.15.2-py3-none-any.whl
  hash:
    sha256: a6f6443728064d962caea6d34653e220e34ef8df764cb06a8212c17e1a8f0622
  category: main
  optional: false
- name: tensorboard-data-server
  version: 0.7.2
  manager: pip
  platform: linux-64
  dependencies: {}
  url: tensorboard_data_server-0.7.2-py3-none-any.whl
  hash:
    sha256: 7e0610d205889588983836ec05dc098e80f97b7e7bbff7e994ebb78f578d0ddb
  category: main
  optional: false
- name: tensorflow
  version: 2.15.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: tensorflow-2.15.1-cp311-cp311-manylinux_2_17_x86_64.manylinux2014_x86_64.whl
  hash:
    sha256: bb0edd69103c154245c5f209f0507355cc68ba7e4de350084bc31edc562478e4
  category: main
  optional: false
- name: tensorflow-estimator
  version: 2.15.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: tensorflow_estimator-2.15.0-py2.py3-none-any.whl
  hash:
    sha256: aedf21eec7fb2dc91150fc91a1ce12bc44dbb72278a08b58e79ff87c9e28f153
  category: main
  optional: false
- name: tensorflow-io-gcs-filesystem
  version: 0.37.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: tensorflow_io_gcs_filesystem-0.37.1-cp311-cp311-manylinux_2_17_x86_64.manylinux2014_x86_64.whl
  hash:
    sha256: ee7c8ee5fe2fd8cb6392669ef16e71841133041fee8a330eff519ad9b36e4556
  category: main
  optional: false
- name: termcolor
  version: 3.4.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: termcolor-3.4.0-py3-none-any.whl
  hash:
    sha256: eacb73868bc126e423bce347b91a8bbe437851dd2ac6adaf917bfcb087b44d76
  category: main
  optional: false
- name: typing-extensions
  version: 4.16.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: typing_extensions-4.16.0-py3-none-any.whl
  hash:
    sha256: 481caa481374e813c1b176ada14e97f1f67a4539ce9cfeb3f350d78d6370c2e8
  category: main
  optional: false
- name: urllib3
  version: 2.8.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: urllib3-2.8.1-py3-none-any.whl
  hash:
    sha256: 12e17a1ecf5a4b92c85b50e43c624b039033bf0ffadb98f77cd8e53fa57b0435
  category: main
  optional: false
- name: werkzeug
  version: 3.1.9
  manager: pip
  platform: linux-64
  dependencies: {}
  url: werkzeug-3.1.9-py3-none-any.whl
  hash:
    sha256: 6392e50c78460ba618e5b21f08a71f59c99ce99cdc6cf6e3dd7e6ccca8754fab
  category: main
  optional: false
- name: wrapt
  version: 1.14.2
  manager: pip
  platform: linux-64
  dependencies: {}
  url: wrapt-1.14.2-cp311-cp311-manylinux1_x86_64.manylinux_2_28_x86_64.manylinux_2_5_x86_64.whl
  hash:
    sha256: 122015da6e0a1d09e1f9fbb8c756b9a8802e6cb01138f5256c121602bc7c7399
  category: main
  optional: false
