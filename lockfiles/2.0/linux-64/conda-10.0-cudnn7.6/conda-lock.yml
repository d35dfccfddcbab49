version: 1
metadata:
  content_hash:
    linux-64: 42a9bde6b32d44d69a54fa6db78c6d14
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
       "tensorflow": "2.0.4",
       "distribution": "tensorflow-gpu",
       "python": "3.7",
       "platform": "linux-64",
       "backend": "conda",
       "stack": "conda-10.0-cudnn7.6",
       "cuda": "10.0",
       "cudnn": "7.6",
       "legacy_keras": false,
       "requested": [],
       "glibc": "2.17",
       "inputs": "19a6074c0f4d407a31dcec807bfa296f",
       "checksum": "b3574f00f97d9aefa8e38ccf52302f6c"
      }
    tfenv-sizes: |-
      {
       "_openmp_mutex-4.5-20_gnu.conda": 28948,
       "ca-certificates-2026.10.18-hbd8a1cb_0.conda": 129191,
       "cudatoolkit-10.0.130-h9ed11e1_13.conda": 277947486,
       "cudnn-7.6.5.32-ha8d7eb6_1.tar.bz2": 237186579,
       "ld_impl_linux-64-2.46.1-default_hbd61a6d_103.conda": 742109,
       "libffi-3.4.6-h2dba641_1.conda": 57433,
       "libgcc-16.2.0-ha9f2e26_7.conda": 1058444,
       "libgcc-ng-16.2.0-h69a702a_7.conda": 28616,
       "libgomp-16.2.0-he0feb66_7.conda": 640566,
       "liblzma-5.8.3-hb03c661_1.conda": 112995,
       "liblzma-devel-5.8.3-hb03c661_1.conda": 491970,
       "libnsl-2.0.1-hb9d3cd8_1.conda": 33731,
       "libsqlite-3.53.4-h0737f62_103.conda": 967489,
       "libstdcxx-16.2.0-h934c35e_7.conda": 6615436,
       "libstdcxx-ng-16.2.0-hdf11a46_7.conda": 28665,
       "libzlib-1.3.2-h25fd6f3_3.conda": 63713,
       "ncurses-6.6-hdb14827_1.conda": 911196,
       "openssl-3.6.5-h781a0a9_0.conda": 3195299,
       "pip-24.0-pyhd8ed1ab_0.conda": 1398245,
       "python-3.7.12-hf930737_100_cpython.tar.bz2": 60111491,
       "readline-8.3-hd6e31c0_1.conda": 348899,
       "setuptools-68.0.0-pyhd8ed1ab_0.conda": 463712,
       "sqlite-3.53.4-h6e79ffa_103.conda": 205616,
       "tk-8.6.13-noxft_h1df4ec4_4.conda": 3566806,
       "wheel-0.42.0-pyhd8ed1ab_0.conda": 57553,
       "xz-5.8.3-ha02ee65_1.conda": 23610,
       "xz-gpl-tools-5.8.3-ha02ee65_1.conda": 40118,
       "xz-tools-5.8.3-hb03c661_1.conda": 96459,
       "zstd-1.5.7-hb78ec9c_7.conda": 601301,
       "absl_py-2.1.0-py3-none-any.whl": 133706,
       "astor-0.8.1-py2.py3-none-any.whl": 27488,
       "cachetools-4.2.4-py3-none-any.whl": 10358,
       "certifi-2026.10.19.post1-py3-none-any.whl": 134047,
       "charset_normalizer-3.5.3-cp37-abi3-manylinux1_x86_64.manylinux_2_28_x86_64.manylinux_2_5_x86_64.whl": 234407,
       "gast-0.2.2.tar.gz": 10294,
       "google_auth-1.35.0-py2.py3-none-any.whl": 152949,
       "google_auth_oauthlib-0.4.6-py2.py3-none-any.whl": 18306,
       "google_pasta-0.2.0-py3-none-any.whl": 57471,
       "grpcio-1.62.3-cp37-cp37m-manylinux_2_17_x86_64.manylinux2014_x86_64.whl": 5552072,
       "h5py-2.10.0-cp37-cp37m-manylinux1_x86_64.whl": 2869822,
       "idna-3.10-py3-none-any.whl": 70442,
       "importlib_metadata-6.7.0-py3-none-any.whl": 22934,
       "Keras_Applications-1.0.8-py3-none-any.whl": 50704,
       "Keras_Preprocessing-1.1.2-py2.py3-none-any.whl": 42581,
       "Markdown-3.4.4-py3-none-any.whl": 94174,
       "MarkupSafe-2.1.5-cp37-cp37m-manylinux_2_17_x86_64.manylinux2014_x86_64.whl": 25557,
       "numpy-1.18.5-cp37-cp37m-manylinux1_x86_64.whl": 20120154,
       "oauthlib-3.2.2-py3-none-any.whl": 151688,
       "opt_einsum-3.3.0-py3-none-any.whl": 65486,
       "protobuf-3.20.3-cp37-cp37m-manylinux_2_5_x86_64.manylinux1_x86_64.whl": 1018223,
       "pyasn1-0.5.1-py2.py3-none-any.whl": 84930,
       "pyasn1_modules-0.3.0-py2.py3-none-any.whl": 181306,
       "requests-2.31.0-py3-none-any.whl": 62574,
       "requests_oauthlib-2.0.0-py2.py3-none-any.whl": 24179,
       "rsa-4.9.1-py3-none-any.whl": 34696,
       "six-1.17.0-py2.py3-none-any.whl": 11050,
       "tensorboard-2.0.2-py3-none-any.whl": 3819606,
       "tensorflow_estimator-2.0.1-py2.py3-none-any.whl": 449864,
       "tensorflow_gpu-2.0.4-cp37-cp37m-manylinux2010_x86_64.whl": 380797384,
       "termcolor-2.3.0-py3-none-any.whl": 6872,
       "typing_extensions-4.7.1-py3-none-any.whl": 33232,
       "urllib3-2.0.7-py3-none-any.whl": 124213,
       "Werkzeug-2.2.3-py3-none-any.whl": 233551,
       "wrapt-1.16.0-cp37-cp37m-manylinux_2_5_x86_64.manylinux1_x86_64.manylinux_2_17_x86_64.manylinux2014_x86_64.whl": 77483,
       "zipp-3.15.0-py3-none-any.whl": 6758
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
- name: cudatoolkit
  version: 10.0.130
  manager: conda
  platform: linux-64
  dependencies:
    libgcc-ng: '>=12'
    libstdcxx-ng: '>=12'
  url: conda-forge/linux-64/cudatoolkit-10.0.130-h9ed11e1_13.conda
  hash:
    md5: 96c712929ee0106dd7f866047d4a2b68
    sha256: 41054e22c845e1e9380db9cad7645c5dca7b447a39baa22452b257b8f92d01f2
  category: main
  optional: false
- name: cudnn
  version: 7.6.5.32
  manager: conda
  platform: linux-64
  dependencies:
    cudatoolkit: 10.0|10.0.*
    libgcc-ng: '>=3.0'
    libstdcxx-ng: '>=3.4'
  url: conda-forge/linux-64/cudnn-7.6.5.32-ha8d7eb6_1.tar.bz2
  hash:
    md5: 7379c793729482a667a6742a761d3485
    sha256: aec503490ed154b7f25864e1067e79c95ec64257c2a6b8b3d982c3a2d26c7d83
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
- name: libffi
  version: 3.4.6
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=13'
  url: conda-forge/linux-64/libffi-3.4.6-h2dba641_1.conda
  hash:
    md5: ede4673863426c0883c0063d853bbd85
    sha256: 764432d32db45466e87f10621db5b74363a9f847d2b8b1f9743746cd160f06ab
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
- name: liblzma-devel
  version: 5.8.3
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
    liblzma: 5.8.3 hb03c661_1
  url: conda-forge/linux-64/liblzma-devel-5.8.3-hb03c661_1.conda
  hash:
    md5: 6d83d6a332c19424e9e66b69b180ec11
    sha256: adef6e8b60afb684110b06b5310977c6836e1c923ce3ec199f45c0f000b42f20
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
- name: libsqlite
  version: 3.53.4
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
    libzlib: '>=1.3.2,<2.0a0'
  url: conda-forge/linux-64/libsqlite-3.53.4-h0737f62_103.conda
  hash:
    md5: cc1ad2520049c35344239454a17560ac
    sha256: 66f4831f4ee3055f0ffe94e01901198cf3601e2c1b4f6b51d05c3f2d8557ce1d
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
- name: pip
  version: '24.0'
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.7'
    setuptools: ''
    wheel: ''
  url: conda-forge/noarch/pip-24.0-pyhd8ed1ab_0.conda
  hash:
    md5: f586ac1e56c8638b64f9c8122a7b8a67
    sha256: b7c1c5d8f13e8cb491c4bd1d0d1896a4cf80fc47de01059ad77509112b664a4a
  category: main
  optional: false
- name: python
  version: 3.7.12
  manager: conda
  platform: linux-64
  dependencies:
    ld_impl_linux-64: '>=2.34'
    libffi: '>=3.4.2,<3.5.0a0'
    libgcc-ng: '>=9.4.0'
    libnsl: '>=2.0.0,<2.1.0a0'
    libstdcxx-ng: '>=9.4.0'
    libzlib: '>=1.2.11,<2.0.0a0'
    ncurses: '>=6.2,<7.0.0a0'
    openssl: '>=3.0.0,<4.0a0'
    readline: '>=8.1,<9.0a0'
    sqlite: '>=3.36.0,<4.0a0'
    tk: '>=8.6.11,<8.7.0a0'
    xz: '>=5.2.5,<6.0.0a0'
  url: conda-forge/linux-64/python-3.7.12-hf930737_100_cpython.tar.bz2
  hash:
    md5: 416558a6f46b7a1fa8db7d0e98aff56a
    sha256: 7d8980562258f240e0f296afe46948eed9ab5034dfafec0079df08f51d27d45d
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
  version: 68.0.0
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.7'
  url: conda-forge/noarch/setuptools-68.0.0-pyhd8ed1ab_0.conda
  hash:
    md5: 5a7739d0f57ee64133c9d32e6507c46d
    sha256: 083a0913f5b56644051f31ac40b4eeea762a88c00aa12437817191b85a753cec
  category: main
  optional: false
- name: sqlite
  version: 3.53.4
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
    libsqlite: 3.53.4 h0737f62_103
    libzlib: '>=1.3.2,<2.0a0'
    ncurses: '>=6.6,<7.0a0'
    readline: '>=8.3,<9.0a0'
  url: conda-forge/linux-64/sqlite-3.53.4-h6e79ffa_103.conda
  hash:
    md5: a288df89d816a56a0cc9a3b5a4267ff5
    sha256: 05bceb597865c001ba1082779bcd3ad6764d732aaba76bb0a2f465ed1809ef66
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
- name: wheel
  version: 0.42.0
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.7'
  url: conda-forge/noarch/wheel-0.42.0-pyhd8ed1ab_0.conda
  hash:
    md5: 1cdea58981c5cbc17b51973bcaddcea7
    sha256: 80be0ccc815ce22f80c141013302839b0ed938a2edb50b846cf48d8a8c1cfa01
  category: main
  optional: false
- name: xz
  version: 5.8.3
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
    liblzma: 5.8.3 hb03c661_1
    liblzma-devel: 5.8.3 hb03c661_1
    xz-gpl-tools: 5.8.3 ha02ee65_1
    xz-tools: 5.8.3 hb03c661_1
  url: conda-forge/linux-64/xz-5.8.3-ha02ee65_1.conda
  hash:
    md5: 36a079606b3aaf9d726211825f182452
    sha256: 547b2392d8f7b76efd4a0970946f6da2a1136ad5fe3dc936af81e02eb7181076
  category: main
  optional: false
- name: xz-gpl-tools
  version: 5.8.3
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
    liblzma: 5.8.3 hb03c661_1
  url: conda-forge/linux-64/xz-gpl-tools-5.8.3-ha02ee65_1.conda
  hash:
    md5: 137db930adb0b3c5407485e0e1a50cfa
    sha256: ed6dbec5e4f0f71e7ac629b90dc4c9fba38d194cc88eab891c29e461b408977a
  category: main
  optional: false
- name: xz-tools
  version: 5.8.3
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
    liblzma: 5.8.3 hb03c661_1
  url: conda-forge/linux-64/xz-tools-5.8.3-hb03c661_1.conda
  hash:
    md5: 10d693a2db6e8339e4eebcb3a3dae88d
    sha256: c74fa3eddd3ea648456517948f85068d8a07acad7752fd83c7e95b6cebb7114a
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
  version: 2.1.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: absl_py-2.1.0-py3-none-any.whl
  hash:
    sha256: 526a04eadab8b4ee719ce68f204172ead1027549089702d99b9059f129ff1308
  category: main
  optional: false
- name: astor
  version: 0.8.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: astor-0.8.1-py2.py3-none-any.whl
  hash:
    sha256: 070a54e890cefb5b3739d19f30f5a5ec840ffc9c50ffa7d23cc9fc1a38ebbfc5
  category: main
  optional: false
- name: cachetools
  version: 4.2.4
  manager: pip
  platform: linux-64
  dependencies: {}
  url: cachetools-4.2.4-py3-none-any.whl
  hash:
    sha256: 92971d3cb7d2a97efff7c7bb1657f21a8f5fb309a37530537c71b1774189f2d1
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
- name: charset-normalizer
  version: 3.5.3
  manager: pip
  platform: linux-64
  dependencies: {}
  url: charset_normalizer-3.5.3-cp37-abi3-manylinux1_x86_64.manylinux_2_28_x86_64.manylinux_2_5_x86_64.whl
  hash:
    sha256: 26c6ad87bb79628954b52f8f7b9e18ab5cd9667546712ded9689fb7677e630d6
  category: main
  optional: false
- name: gast
  version: 0.2.2
  manager: pip
  platform: linux-64
  dependencies: {}
  url: gast-0.2.2.tar.gz
  hash:
    sha256: fe939df4583692f0512161ec1c880e0a10e71e6a232da045ab8edd3756fbadf0
  category: main
  optional: false
- name: google-auth
  version: 1.35.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: google_auth-1.35.0-py2.py3-none-any.whl
  hash:
    sha256: 997516b42ecb5b63e8d80f5632c1a61dddf41d2a4c2748057837e06e00014258
  category: main
  optional: false
- name: google-auth-oauthlib
  version: 0.4.6
  manager: pip
  platform: linux-64
  dependencies: {}
  url: google_auth_oauthlib-0.4.6-py2.py3-none-any.whl
  hash:
    sha256: 3f2a6e802eebbb6fb736a370fbf3b055edcb6b52878bf2f26330b5e041316c73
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
  version: 1.62.3
  manager: pip
  platform: linux-64
  dependencies: {}
  url: grpcio-1.62.3-cp37-cp37m-manylinux_2_17_x86_64.manylinux2014_x86_64.whl
  hash:
    sha256: c118cfc80e2402a5595be36e9245ffd9b0e146f426cc40bdf60015bf183f8373
  category: main
  optional: false
- name: h5py
  version: 2.10.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: h5py-2.10.0-cp37-cp37m-manylinux1_x86_64.whl
  hash:
    sha256: f0e25bb91e7a02efccb50aba6591d3fe2c725479e34769802fcdd4076abfa917
  category: main
  optional: false
- name: idna
  version: '3.10'
  manager: pip
  platform: linux-64
  dependencies: {}
  url: idna-3.10-py3-none-any.whl
  hash:
    sha256: 946d195a0d259cbba61165e88e65941f16e9b36ea6ddb97f00452bae8b1287d3
  category: main
  optional: false
- name: importlib-metadata
  version: 6.7.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: importlib_metadata-6.7.0-py3-none-any.whl
  hash:
    sha256: cb52082e659e97afc5dac71e79de97d8681de3aa07ff18578330904a9d18e5b5
  category: main
  optional: false
- name: keras-applications
  version: 1.0.8
  manager: pip
  platform: linux-64
  dependencies: {}
  url: Keras_Applications-1.0.8-py3-none-any.whl
  hash:
    sha256: df4323692b8c1174af821bf906f1e442e63fa7589bf0f1230a0b6bdc5a810c95
  category: main
  optional: false
- name: keras-preprocessing
  version: 1.1.2
  manager: pip
  platform: linux-64
  dependencies: {}
  url: Keras_Preprocessing-1.1.2-py2.py3-none-any.whl
  hash:
    sha256: 7b82029b130ff61cc99b55f3bd27427df4838576838c5b2f65940e4fcec99a7b
  category: main
  optional: false
- name: markdown
  version: 3.4.4
  manager: pip
  platform: linux-64
  dependencies: {}
  url: Markdown-3.4.4-py3-none-any.whl
  hash:
    sha256: a4c1b65c0957b4bd9e7d86ddc7b3c9868fb9670660f6f99f6d1bca8954d5a941
  category: main
  optional: false
- name: markupsafe
  version: 2.1.5
  manager: pip
  platform: linux-64
  dependencies: {}
  url: MarkupSafe-2.1.5-cp37-cp37m-manylinux_2_17_x86_64.manylinux2014_x86_64.whl
  hash:
    sha256: a549b9c31bec33820e885335b451286e2969a2d9e24879f83fe904a5ce59d70a
  category: main
  optional: false
- name: numpy
  version: 1.18.5
  manager: pip
  platform: linux-64
  dependencies: {}
  url: numpy-1.18.5-cp37-cp37m-manylinux1_x86_64.whl
  hash:
    sha256: b39321f1a74d1f9183bf1638a745b4fd6fe80efbb1f6b32b932a588b4bc7695f
  category: main
  optional: false
- name: oauthlib
  version: 3.2.2
  manager: pip
  platform: linux-64
  dependencies: {}
  url: oauthlib-3.2.2-py3-none-any.whl
  hash:
    sha256: 8139f29aac13e25d502680e9e19963e83f16838d48a0d71c287fe40e7067fbca
  category: main
  optional: false
- name: opt-einsum
  version: 3.3.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: opt_einsum-3.3.0-py3-none-any.whl
  hash:
    sha256: 2455e59e3947d3c275477df7f5205b30635e266fe6dc300e3d9f9646bfcea147
  category: main
  optional: false
- name: protobuf
  version: 3.20.3
  manager: pip
  platform: linux-64
  dependencies: {}
  url: protobuf-3.20.3-cp37-cp37m-manylinux_2_5_x86_64.manylinux1_x86_64.whl
  hash:
    sha256: 74480f79a023f90dc6e18febbf7b8bac7508420f2006fabd512013c0c238f454
  category: main
  optional: false
- name: pyasn1
  version: 0.5.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: pyasn1-0.5.1-py2.py3-none-any.whl
  hash:
    sha256: 4439847c58d40b1d0a573d07e3856e95333f1976294494c325775aeca506eb58
  category: main
  optional: false
- name: pyasn1-modules
  version: 0.3.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: pyasn1_modules-0.3.0-py2.py3-none-any.whl
  hash:
    sha256: d3ccd6ed470d9ffbc716be08bd90efbd44d0734bc9303818f7336070984a162d
  category: main
  optional: false
- name: requests
  version: 2.31.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: requests-2.31.0-py3-none-any.whl
  hash:
    sha256: 58cd2187c01e70e6e26505bca751777aa9f2ee0b7f4300988b709f44e013003f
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
- name: rsa
  version: 4.9.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: rsa-4.9.1-py3-none-any.whl
  hash:
    sha256: 68635866661c6836b8d39430f97a996acbd61bfa49406748ea243539fe239762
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
  version: 2.0.2
  manager: pip
  platform: linux-64
  dependencies: {}
  url: tensorboard-2.0.2-py3-none-any.whl
  hash:
    sha256: ccae56f01acc78a138474081b631af52017c2075ffe1c453d58c49d5046ef081
  category: main
  optional: false
- name: tensorflow-estimator
  version: 2.0.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: tensorflow_estimator-2.0.1-py2.py3-none-any.whl
  hash:
    sha256: aa8deab25d09a9730dfbae8ec58f4eb00ec2a90b5ca3dcbd8fa0717103d3bbb3
  category: main
  optional: false
- name: tensorflow-gpu
  version: 2.0.4
  manager: pip
  platform: linux-64
  dependencies: {}
  url: tensorflow_gpu-2.0.4-cp37-cp37m-manylinux2010_x86_64.whl
  hash:
    sha256: 3fea5a67531394b1d7a5a7817459145ba5c3f98a68095455e29a855fabdc1822
  category: main
  optional: false
- name: termcolor
  version: 2.3.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: termcolor-2.3.0-py3-none-any.whl
  hash:
    sha256: 3afb05607b89aed0ffe25202399ee0867ad4d3cb4180d98aaf8eefa6a5f7d475
  category: main
  optional: false
- name: typing-extensions
  version: 4.7.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: typing_extensions-4.7.1-py3-none-any.whl
  hash:
    sha256: 440d5dd3af93b060174bf433bccd69b0babc3b15b1a8dca43789fd7f61514b36
  category: main
  optional: false
- name: urllib3
  version: 2.0.7
  manager: pip
  platform: linux-64
  dependencies: {}
  url: urllib3-2.0.7-py3-none-any.whl
  hash:
    sha256: fdb6d215c776278489906c2f8916e6e7d4f5a9b602ccbcfdf7f016fc8da0596e
  category: main
  optional: false
- name: werkzeug
  version: 2.2.3
  manager: pip
  platform: linux-64
  dependencies: {}
  url: Werkzeug-2.2.3-py3-none-any.whl
  hash:
    sha256: 56433961bc1f12533306c624f3be5e744389ac61d722175d543e1751285da612
  category: main
  optional: false
- name: wrapt
  version: 1.16.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: wrapt-1.16.0-cp37-cp37m-manylinux_2_5_x86_64.manylinux1_x86_64.manylinux_2_17_x86_64.manylinux2014_x86_64.whl
  hash:
    sha256: a86373cf37cd7764f2201b76496aba58a52e76dedfaa698ef9e9688bfd9e41cf
  category: main
  optional: false
- name: zipp
  version: 3.15.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: zipp-3.15.0-py3-none-any.whl
  hash:
    sha256: 48904fc76a60e542af151aded95726c1a5c34ed43ab4134b597665c86d7ad556
  category: main
  optional: false
