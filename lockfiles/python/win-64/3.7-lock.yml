version: 1
metadata:
  content_hash:
    win-64: 106bfc9c94a61aa5faf6c6034bcff8de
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
       "ca-certificates-2026.10.18-h4c7d964_0.conda": 129522,
       "libsqlite-3.51.2-hf5d6505_0.conda": 1291616,
       "openssl-3.6.4-hf411b9b_0.conda": 9474879,
       "python-3.7.12-h900ac77_100_cpython.tar.bz2": 18887718,
       "sqlite-3.51.2-hdb435a2_0.conda": 400812,
       "ucrt-10.0.26100.0-h57928b3_0.conda": 694692,
       "vc-14.3-h41ae7f8_36.conda": 19989,
       "vc14_runtime-14.44.35208-h818238b_34.conda": 683233,
       "vcomp14-14.44.35208-h818238b_34.conda": 115235,
       "vs2015_runtime-14.44.35208-h38c0c73_34.conda": 19347
      }
package:
- name: ca-certificates
  version: 2026.10.18
  manager: conda
  platform: win-64
  dependencies:
    __win: ''
  url: conda-forge/noarch/ca-certificates-2026.10.18-h4c7d964_0.conda
  hash:
    md5: 0416ef1932906ea53a4bdfb0d52e0710
    sha256: 98300e7f768f580eb903796888f20e456330169815a542c36996b2ed5369b4e3
  category: main
  optional: false
- name: libsqlite
  version: 3.51.2
  manager: conda
  platform: win-64
  dependencies:
    ucrt: '>=10.0.20348.0'
    vc: '>=14.3,<15'
    vc14_runtime: '>=14.44.35208'
  url: conda-forge/win-64/libsqlite-3.51.2-hf5d6505_0.conda
  hash:
    md5: 903979414b47d777d548e5f0165e6cd8
    sha256: 756478128e3e104bd7e7c3ce6c1b0efad7e08c7320c69fdc726e039323c63fbb
  category: main
  optional: false
- name: openssl
  version: 3.6.4
  manager: conda
  platform: win-64
  dependencies:
    ca-certificates: ''
    ucrt: '>=10.0.20348.0'
    vc: '>=14.3,<15'
    vc14_runtime: '>=14.44.35208'
  url: conda-forge/win-64/openssl-3.6.4-hf411b9b_0.conda
  hash:
    md5: 73cb1783f47c452be4c309430fbef89f
    sha256: 9dddb559ba49744d5d94092d8d13cb0567f5c3b3f439f3acf28433d1f4256acc
  category: main
  optional: false
- name: python
  version: 3.7.12
  manager: conda
  platform: win-64
  dependencies:
    openssl: '>=3.0.0,<4.0a0'
    sqlite: '>=3.36.0,<4.0a0'
    vc: '>=14.1,<15.0a0'
    vs2015_runtime: '>=14.16.27012'
  url: conda-forge/win-64/python-3.7.12-h900ac77_100_cpython.tar.bz2
  hash:
    md5: 3537e4c5900a4265dfb518bd480ab2f2
    sha256: e819d443e2161d461fac19afb23706d13bcbd6a39ed50897290a73b085bc48b6
  category: main
  optional: false
- name: sqlite
  version: 3.51.2
  manager: conda
  platform: win-64
  dependencies:
    libsqlite: 3.51.2 hf5d6505_0
    ucrt: '>=10.0.20348.0'
    vc: '>=14.3,<15'
    vc14_runtime: '>=14.44.35208'
  url: conda-forge/win-64/sqlite-3.51.2-hdb435a2_0.conda
  hash:
    md5: bc9265bd9f30f9ded263cb762a4fc847
    sha256: 8194c1326f052852dd827f5277ba381228a968e841d410eb18c622cf851b11ba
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
