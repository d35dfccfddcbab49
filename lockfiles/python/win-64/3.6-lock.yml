version: 1
metadata:
  content_hash:
    win-64: 9fefc93f4b042629d3288d337a043722
  channels:
  - url: conda-forge
    used_env_vars: []
  platforms:
  - win-64
  sources:
  - tfenv.toml
  custom_metadata:
    tfenv: |-
      {
       "format": 1
      }
    tfenv-sizes: |-
      {
       "python-3.6.15-h39d44d4_0_cpython.tar.bz2": 19846283,
       "ucrt-10.0.26100.0-h57928b3_0.conda": 694692,
       "vc-14.3-h41ae7f8_36.conda": 19989,
       "vc14_runtime-14.44.35208-h818238b_34.conda": 683233,
       "vcomp14-14.44.35208-h818238b_34.conda": 115235,
       "vs2015_runtime-14.44.35208-h38c0c73_34.conda": 19347
      }
package:
- name: python
  version: 3.6.15
  manager: conda
  platform: win-64
  dependencies:
    vc: '>=14.1,<15.0a0'
    vs2015_runtime: '>=14.16.27012'
  url: conda-forge/win-64/python-3.6.15-h39d44d4_0_cpython.tar.bz2
  hash:
    md5: 5e15cafa8ab460418b3b68080cba5b32
    sha256: cbc1e59d84c36308ff59a03813138fdea915177fee945108673c7b680be97948
  category: main
  optional: false
- name: ucrt
  version: 10.0.26100.0
  manager: conda
  platform: win-64
  dependencies: {}
  url: conda-forge/win-64/ucrt-10.0.26100.0-h57928b3_0.conda
  hash:
    md5: 71b24316859acd00bdb8b38f5e2ce328
    sha256: 3005729dce6f3d3f5ec91dfc49fc75a0095f9cd23bab49efb899657297ac91a5
  category: main
  optional: false
- name: vc
  version: '14.3'
  manager: conda
  platform: win-64
  dependencies:
    vc14_runtime: '>=14.44.35208'
  url: conda-forge/win-64/vc-14.3-h41ae7f8_36.conda
  hash:
    md5: 3466ff4a8753003eeb173f508d3d5a49
    sha256: 7c86d8ed3ac473c3e4dde0dd05aeb1f3189a26ad66c0e250f6cf4018e73358f2
  category: main
  optional: false
- name: vc14_runtime
  version: 14.44.35208
  manager: conda
  platform: win-64
  dependencies:
    ucrt: '>=10.0.20348.0'
    vcomp14: 14.44.35208 h818238b_34
  url: conda-forge/win-64/vc14_runtime-14.44.35208-h818238b_34.conda
  hash:
    md5: 37eb311485d2d8b2c419449582046a42
    sha256: 02732f953292cce179de9b633e74928037fa3741eb5ef91c3f8bae4f761d32a5
  category: main
  optional: false
- name: vcomp14
  version: 14.44.35208
  manager: conda
  platform: win-64
  dependencies:
    ucrt: '>=10.0.20348.0'
  url: conda-forge/win-64/vcomp14-14.44.35208-h818238b_34.conda
  hash:
    md5: 242d9f25d2ae60c76b38a5e42858e51d
    sha256: 878d5d10318b119bd98ed3ed874bd467acbe21996e1d81597a1dbf8030ea0ce6
  category: main
  optional: false
- name: vs2015_runtime
  version: 14.44.35208
  manager: conda
  platform: win-64
  dependencies:
    vc14_runtime: '>=14.44.35208'
  url: conda-forge/win-64/vs2015_runtime-14.44.35208-h38c0c73_34.conda
  hash:
    md5: f276d1de4553e8fca1dfb6988551ebb4
    sha256: 63ff4ec6e5833f768d402f5e95e03497ce211ded5b6f492e660e2bfc726ad24d
  category: main
  optional: false
