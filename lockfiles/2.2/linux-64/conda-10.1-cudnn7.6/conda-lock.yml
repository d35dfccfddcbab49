version: 1
metadata:
  content_hash:
    linux-64: ab17457274d608aefe3ae88e840d5d96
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
       "tensorflow": "2.2.3",
       "distribution": "tensorflow",
       "python": "3.8",
       "platform": "linux-64",
       "backend": "conda",
       "stack": "conda-10.1-cudnn7.6",
       "cuda": "10.1",
       "cudnn": "7.6",
       "legacy_keras": false,
       "requested": [],
       "glibc": "2.17",
       "inputs": "7f0c0d596a421c2ba486f4172a503ddd",
       "checksum": "d5f2374f1caa55591d77059dc1732668"
      }
    tfenv-sizes: |-
      {
       "_openmp_mutex-4.5-20_gnu.conda": 28948,
       "bzip2-1.0.8-hda65f42_10.conda": 257808,
       "ca-certificates-2026.10.18-hbd8a1cb_0.conda": 129191,
       "cudatoolkit-10.1.243-h6d9799a_13.conda": 350801322,
       "cudnn-7.6.5.32-hc0a50b0_1.tar.bz2": 262886937,
       "ld_impl_linux-64-2.46.1-default_hbd61a6d_103.conda": 742109,
       "libffi-3.7.0-h81df57d_1.conda": 68004,
       "libgcc-16.2.0-ha9f2e26_7.conda": 1058444,
       "libgcc-ng-16.2.0-h69a702a_7.conda": 28616,
       "libgomp-16.2.0-he0feb66_7.conda": 640566,
       "liblzma-5.8.3-hb03c661_1.conda": 112995,
       "liblzma-devel-5.8.3-hb03c661_1.conda": 491970,
       "libnsl-2.0.1-hb9d3cd8_1.conda": 33731,
       "libsqlite-3.54.1-h0737f62_100.conda": 980418,
       "libstdcxx-16.2.0-h934c35e_7.conda": 6615436,
       "libstdcxx-ng-16.2.0-hdf11a46_7.conda": 28665,
       "libuuid-2.42.4-hcfc3c73_0.conda": 34442,
       "libxcrypt-4.4.38-h280c20c_0.conda": 101957,
       "libzlib-1.3.2-h25fd6f3_3.conda": 63713,
       "ncurses-6.6-hdb14827_1.conda": 911196,
       "openssl-3.6.5-h781a0a9_0.conda": 3195299,
       "pip-24.3.1-pyh8b19718_0.conda": 1243168,
       "python-3.8.20-h4a871b0_2_cpython.conda": 22176012,
       "readline-8.3-hd6e31c0_1.conda": 348899,
       "setuptools-75.3.0-pyhd8ed1ab_0.conda": 779561,
       "tk-8.6.13-noxft_h1df4ec4_4.conda": 3566806,
       "wheel-0.45.1-pyhd8ed1ab_0.conda": 62998,
       "xz-5.8.3-ha02ee65_1.conda": 23610,
       "xz-gpl-tools-5.8.3-ha02ee65_1.conda": 40118,
       "xz-tools-5.8.3-hb03c661_1.conda": 96459,
       "zstd-1.5.7-hb78ec9c_7.conda": 601301,
       "absl_py-2.3.1-py3-none-any.whl": 135811,
       "astunparse-1.6.3-py2.py3-none-any.whl": 12732,
       "cachetools-4.2.4-py3-none-any.whl": 10358,
       "certifi-2026.10.19.post1-py3-none-any.whl": 134047,
       "charset_normalizer-3.5.3-cp37-abi3-manylinux1_x86_64.manylinux_2_28_x86_64.manylinux_2_5_x86_64.whl": 234407,
       "gast-0.3.3-py2.py3-none-any.whl": 9701,
       "google_auth-1.35.0-py2.py3-none-any.whl": 152949,
       "google_auth_oauthlib-0.4.6-py2.py3-none-any.whl": 18306,
       "google_pasta-0.2.0-py3-none-any.whl": 57471,
       "grpcio-1.70.0-cp38-cp38-manylinux_2_17_x86_64.manylinux2014_x86_64.whl": 5950685,
       "h5py-2.10.0-cp38-cp38-manylinux1_x86_64.whl": 2870520,
       "idna-3.15-py3-none-any.whl": 72340,
       "importlib_metadata-8.5.0-py3-none-any.whl": 26514,
       "Keras_Preprocessing-1.1.2-py2.py3-none-any.whl": 42581,
       "Markdown-3.7-py3-none-any.whl": 106349,
       "MarkupSafe-2.1.5-cp38-cp38-manylinux_2_17_x86_64.manylinux2014_x86_64.whl": 26106,
       "numpy-1.18.5-cp38-cp38-manylinux1_x86_64.whl": 20587217,
       "oauthlib-3.3.1-py3-none-any.whl": 160065,
       "opt_einsum-3.4.0-py3-none-any.whl": 71932,
       "protobuf-3.20.3-cp38-cp38-manylinux_2_5_x86_64.manylinux1_x86_64.whl": 1019323,
       "pyasn1-0.6.5-py3-none-any.whl": 84807,
       "pyasn1_modules-0.4.2-py3-none-any.whl": 181259,
       "requests-2.32.4-py3-none-any.whl": 64847,
       "requests_oauthlib-2.0.0-py2.py3-none-any.whl": 24179,
       "rsa-4.9.1-py3-none-any.whl": 34696,
       "six-1.17.0-py2.py3-none-any.whl": 11050,
       "tensorboard-2.2.2-py3-none-any.whl": 2951018,
       "tensorboard_plugin_wit-1.8.1-py3-none-any.whl": 781327,
       "tensorflow-2.2.3-cp38-cp38-manylinux2010_x86_64.whl": 516484472,
       "tensorflow_estimator-2.2.0-py2.py3-none-any.whl": 454574,
       "termcolor-2.4.0-py3-none-any.whl": 7719,
       "urllib3-2.2.3-py3-none-any.whl": 126338,
       "werkzeug-3.0.6-py3-none-any.whl": 227979,
       "wrapt-2.0.1-cp38-cp38-manylinux1_x86_64.manylinux_2_28_x86_64.manylinux_2_5_x86_64.whl": 118542,
       "zipp-3.20.2-py3-none-any.whl": 9200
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
- name: cudatoolkit
  version: 10.1.243
  manager: conda
  platform: linux-64
  dependencies:
    libgcc-ng: '>=12'
    libstdcxx-ng: '>=12'
  url: conda-forge/linux-64/cudatoolkit-10.1.243-h6d9799a_13.conda
  hash:
    md5: f0f7fa41d548d63bbd45de818818ac23
    sha256: 9afdecceff9a949388169c20452552f09b3c8f8d9a599d4a44cd99fe789ef4fe
  category: main
  optional: false
- name: cudnn
  version: 7.6.5.32
  manager: conda
  platform: linux-64
  dependencies:
    cudatoolkit: 10.1|10.1.*
    libgcc-ng: '>=3.0'
    libstdcxx-ng: '>=3.4'
  url: conda-forge/linux-64/cudnn-7.6.5.32-hc0a50b0_1.tar.bz2
  hash:
    md5: de18dc5f3a9c2e1e400e9d1dab89ff60
    sha256: fc1e51652765dafecc87f43384b170bcb48963000cdbf3111096f79e5e181643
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
  version: 24.3.1
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.8,<3.13.0a0'
    setuptools: ''
    wheel: ''
  url: conda-forge/noarch/pip-24.3.1-pyh8b19718_0.conda
  hash:
    md5: 5dd546fe99b44fda83963d15f84263b7
    sha256: 499313e72e20225f84c2e9690bbaf5b952c8d7e0bf34b728278538f766b81628
  category: main
  optional: false
- name: python
  version: 3.8.20
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    bzip2: '>=1.0.8,<2.0a0'
    ld_impl_linux-64: '>=2.36.1'
    libffi: '>=3.4,<4.0a0'
    libgcc: '>=13'
    libnsl: '>=2.0.1,<2.1.0a0'
    libsqlite: '>=3.46.1,<4.0a0'
    libuuid: '>=2.38.1,<3.0a0'
    libxcrypt: '>=4.4.36'
    libzlib: '>=1.3.1,<2.0a0'
    ncurses: '>=6.5,<7.0a0'
    openssl: '>=3.3.2,<4.0a0'
    readline: '>=8.2,<9.0a0'
    tk: '>=8.6.13,<8.7.0a0'
    xz: '>=5.2.6,<6.0a0'
  url: conda-forge/linux-64/python-3.8.20-h4a871b0_2_cpython.conda
  hash:
    md5: 05ffff2f44ad60b94ecb53d029c6bdf7
    sha256: 8043dcdb29e1e026d0def1056620d81b24c04f71fd98cc45888c58373b479845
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
  version: 75.3.0
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.8'
  url: conda-forge/noarch/setuptools-75.3.0-pyhd8ed1ab_0.conda
  hash:
    md5: 2ce9825396daf72baabaade36cee16da
    sha256: a36d020b9f32fc3f1a6488a1c4a9c13988c6468faf6895bf30ca69521a61230e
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
  version: 0.45.1
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.8'
  url: conda-forge/noarch/wheel-0.45.1-pyhd8ed1ab_0.conda
  hash:
    md5: bdb2f437ce62fd2f1fef9119a37a12d9
    sha256: 24f6851a336a50c53d6b50b142c1654872494a62528d57c3ff40240cbd8b13be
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
  version: 2.3.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: absl_py-2.3.1-py3-none-any.whl
  hash:
    sha256: eeecf07f0c2a93ace0772c92e596ace6d3d3996c042b2128459aaae2a76de11d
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
  version: 0.3.3
  manager: pip
  platform: linux-64
  dependencies: {}
  url: gast-0.3.3-py2.py3-none-any.whl
  hash:
    sha256: 8f46f5be57ae6889a4e16e2ca113b1703ef17f2b0abceb83793eaba9e1351a45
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
  version: 1.70.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: grpcio-1.70.0-cp38-cp38-manylinux_2_17_x86_64.manylinux2014_x86_64.whl
  hash:
    sha256: 412faabcc787bbc826f51be261ae5fa996b21263de5368a55dc2cf824dc5090e
  category: main
  optional: false
- name: h5py
  version: 2.10.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: h5py-2.10.0-cp38-cp38-manylinux1_x86_64.whl
  hash:
    sha256: d35f7a3a6cefec82bfdad2785e78359a0e6a5fbb3f605dd5623ce88082ccd681
  category: main
  optional: false
- name: idna
  version: '3.15'
  manager: pip
  platform: linux-64
  dependencies: {}
  url: idna-3.15-py3-none-any.whl
  hash:
    sha256: 048adeaf8c2d788c40fee287673ccaa74c24ffd8dcf09ffa555a2fbb59f10ac8
  category: main
  optional: false
- name: importlib-metadata
  version: 8.5.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: importlib_metadata-8.5.0-py3-none-any.whl
  hash:
    sha256: 45e54197d28b7a7f1559e60b95e7c567032b602131fbd588f1497f47880aa68b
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
  version: '3.7'
  manager: pip
  platform: linux-64
  dependencies: {}
  url: Markdown-3.7-py3-none-any.whl
  hash:
    sha256: 7eb6df5690b81a1d7942992c97fad2938e956e79df20cbc6186e9c3a77b1c803
  category: main
  optional: false
- name: markupsafe
  version: 2.1.5
  manager: pip
  platform: linux-64
  dependencies: {}
  url: MarkupSafe-2.1.5-cp38-cp38-manylinux_2_17_x86_64.manylinux2014_x86_64.whl
  hash:
    sha256: fa9db3f79de01457b03d4f01b34cf91bc0048eb2c3846ff26f66687c2f6d16ab
  category: main
  optional: false
- name: numpy
  version: 1.18.5
  manager: pip
  platform: linux-64
  dependencies: {}
  url: numpy-1.18.5-cp38-cp38-manylinux1_x86_64.whl
  hash:
    sha256: 4674f7d27a6c1c52a4d1aa5f0881f1eff840d2206989bae6acb1c7668c02ebfb
  category: main
  optional: false
- name: oauthlib
  version: 3.3.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: oauthlib-3.3.1-py3-none-any.whl
  hash:
    sha256: 88119c938d2b8fb88561af5f6ee0eec8cc8d552b7bb1f712743136eb7523b7a1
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
  version: 3.20.3
  manager: pip
  platform: linux-64
  dependencies: {}
  url: protobuf-3.20.3-cp38-cp38-manylinux_2_5_x86_64.manylinux1_x86_64.whl
  hash:
    sha256: 44246bab5dd4b7fbd3c0c80b6f16686808fab0e4aca819ade6e8d294a29c7050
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
- name: requests
  version: 2.32.4
  manager: pip
  platform: linux-64
  dependencies: {}
  url: requests-2.32.4-py3-none-any.whl
  hash:
    sha256: 27babd3cda2a6d50b30443204ee89830707d396671944c998b5975b031ac2b2c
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
  version: 2.2.2
  manager: pip
  platform: linux-64
  dependencies: {}
  url: tensorboard-2.2.2-py3-none-any.whl
  hash:
    sha256: a3feb73e1221c0a512398ad2cd08570fb082d8a2ba364aa0562543ecbd3659ef
  category: main
  optional: false
- name: tensorboard-plugin-wit
  version: 1.8.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: tensorboard_plugin_wit-1.8.1-py3-none-any.whl
  hash:
    sha256: ff26bdd583d155aa951ee3b152b3d0cffae8005dc697f72b44a8e8c2a77a8cbe
  category: main
  optional: false
- name: tensorflow
  version: 2.2.3
  manager: pip
  platform: linux-64
  dependencies: {}
  url: tensorflow-2.2.3-cp38-cp38-manylinux2010_x86_64.whl
  hash:
    sha256: ad78577b15990f475070f41fe470f0cea8f7e03b0961e1588269171a2d9e170c
  category: main
  optional: false
- name: tensorflow-estimator
  version: 2.2.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: tensorflow_estimator-2.2.0-py2.py3-none-any.whl
  hash:
    sha256: d09dacdd127f2579cea8d5af21f4a918036b8ae246adc82f26b61f91cc247dc2
  category: main
  optional: false
- name: termcolor
  version: 2.4.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: termcolor-2.4.0-py3-none-any.whl
  hash:
    sha256: 9297c0df9c99445c2412e832e882a7884038a25617c60cea2ad69488d4040d63
  category: main
  optional: false
- name: urllib3
  version: 2.2.3
  manager: pip
  platform: linux-64
  dependencies: {}
  url: urllib3-2.2.3-py3-none-any.whl
  hash:
    sha256: ca899ca043dcb1bafa3e262d73aa25c465bfb49e0bd9dd5d59f1d0acba2f8fac
  category: main
  optional: false
- name: werkzeug
  version: 3.0.6
  manager: pip
  platform: linux-64
  dependencies: {}
  url: werkzeug-3.0.6-py3-none-any.whl
  hash:
    sha256: 1bc0c2310d2fbb07b1dd1105eba2f7af72f322e1e455f2f93c993bee8c8a5f17
  category: main
  optional: false
- name: wrapt
  version: 2.0.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: wrapt-2.0.1-cp38-cp38-manylinux1_x86_64.manylinux_2_28_x86_64.manylinux_2_5_x86_64.whl
  hash:
    sha256: 09c7476ab884b74dce081ad9bfd07fe5822d8600abade571cb1f66d5fc915af6
  category: main
  optional: false
- name: zipp
  version: 3.20.2
  manager: pip
  platform: linux-64
  dependencies: {}
  url: zipp-3.20.2-py3-none-any.whl
  hash:
    sha256: a817ac80d6cf4b23bf7f2828b7cabf326f15a001bea8b1f9b49631780ba28350
  category: main
  optional: false
