version: 1
metadata:
  content_hash:
    linux-64: 1a54a9a4c40b998af990ed256c215b3c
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
       "tensorflow": "2.10.1",
       "distribution": "tensorflow",
       "python": "3.10",
       "platform": "linux-64",
       "backend": "conda",
       "stack": "conda-11.2-cudnn8.1",
       "cuda": "11.2",
       "cudnn": "8.1",
       "ptxas": "11.8",
       "legacy_keras": false,
       "requested": [],
       "glibc": "2.17",
       "inputs": "b330b9a94f7107f10844314b850e4f24",
       "checksum": "7add7da17c55a86a116c31fa3aa8ac05"
      }
    tfenv-sizes: |-
      {
       "_openmp_mutex-4.5-20_gnu.conda": 28948,
       "bzip2-1.0.8-hda65f42_10.conda": 257808,
       "ca-certificates-2026.10.18-hbd8a1cb_0.conda": 129191,
       "cudatoolkit-11.2.2-hc23eb0c_13.conda": 661187277,
       "cudnn-8.1.0.77-h90431f1_0.tar.bz2": 665609758,
       "ld_impl_linux-64-2.46.1-default_hbd61a6d_103.conda": 742109,
       "libexpat-2.8.5-hd2095e1_0.conda": 77893,
       "libffi-3.7.0-h81df57d_1.conda": 68004,
       "libgcc-16.2.0-ha9f2e26_7.conda": 1058444,
       "libgcc-ng-16.2.0-h69a702a_7.conda": 28616,
       "libgomp-16.2.0-he0feb66_7.conda": 640566,
       "liblzma-5.8.3-hb03c661_1.conda": 112995,
       "libnsl-2.0.1-hb9d3cd8_1.conda": 33731,
       "libsqlite-3.54.1-h0737f62_100.conda": 980418,
       "libstdcxx-16.2.0-h934c35e_7.conda": 6615436,
       "libstdcxx-ng-16.2.0-hdf11a46_7.conda": 28665,
       "libuuid-2.42.4-hcfc3c73_0.conda": 34442,
       "libxcrypt-4.4.38-h280c20c_0.conda": 101957,
       "libzlib-1.3.2-h25fd6f3_3.conda": 63713,
       "ncurses-6.6-hdb14827_1.conda": 911196,
       "openssl-3.6.5-h781a0a9_0.conda": 3195299,
       "packaging-26.3-pyhc364b38_0.conda": 116363,
       "pip-26.2.1-pyh8b19718_0.conda": 1199593,
       "python-3.10.22-h267e890_0_cpython.conda": 25334749,
       "readline-8.3-hd6e31c0_1.conda": 348899,
       "setuptools-80.10.2-pyh332efcf_0.conda": 678888,
       "tk-8.6.13-noxft_h1df4ec4_4.conda": 3566806,
       "tzdata-2026c-h151e31d_0.conda": 118849,
       "wheel-0.48.0-pyhd8ed1ab_0.conda": 34528,
       "zstd-1.5.7-hb78ec9c_7.conda": 601301,
       "absl_py-2.5.1-py3-none-any.whl": 137673,
       "astunparse-1.6.3-py2.py3-none-any.whl": 12732,
       "certifi-2026.10.19.post1-py3-none-any.whl": 134047,
       "cffi-2.1.1-cp310-cp310-manylinux2014_x86_64.manylinux_2_17_x86_64.whl": 218742,
       "charset_normalizer-3.5.3-cp310-cp310-manylinux1_x86_64.manylinux_2_28_x86_64.manylinux_2_5_x86_64.whl": 263930,
       "cryptography-51.0.1-cp39-abi3-manylinux2014_x86_64.manylinux_2_17_x86_64.whl": 4918988,
       "flatbuffers-26.12.11-py3-none-any.whl": 30962,
       "gast-0.4.0-py3-none-any.whl": 9824,
       "google_auth-2.63.7-py3-none-any.whl": 283441,
       "google_auth_oauthlib-0.4.6-py2.py3-none-any.whl": 18306,
       "google_pasta-0.2.0-py3-none-any.whl": 57471,
       "grpcio-1.86.1-cp310-cp310-manylinux2014_x86_64.manylinux_2_17_x86_64.whl": 7413620,
       "h5py-3.14.0-cp310-cp310-manylinux_2_17_x86_64.manylinux2014_x86_64.whl": 4557272,
       "idna-3.22-py3-none-any.whl": 70668,
       "keras-2.10.0-py2.py3-none-any.whl": 1684294,
       "Keras_Preprocessing-1.1.2-py2.py3-none-any.whl": 42581,
       "libclang-18.1.1-py2.py3-none-manylinux2010_x86_64.whl": 24515943,
       "markdown-3.10.3-py3-none-any.whl": 110757,
       "markupsafe-3.0.4-cp310-cp310-manylinux2014_x86_64.manylinux_2_17_x86_64.manylinux_2_28_x86_64.whl": 20712,
       "numpy-1.26.4-cp310-cp310-manylinux_2_17_x86_64.manylinux2014_x86_64.whl": 18240889,
       "nvidia_cuda_nvcc_cu11-11.8.89-py3-none-manylinux1_x86_64.whl": 19516522,
       "oauthlib-4.0.1-py3-none-any.whl": 161934,
       "opt_einsum-3.4.0-py3-none-any.whl": 71932,
       "protobuf-3.19.6-cp310-cp310-manylinux_2_17_x86_64.manylinux2014_x86_64.whl": 1055327,
       "pyasn1-0.6.5-py3-none-any.whl": 84807,
       "pyasn1_modules-0.4.2-py3-none-any.whl": 181259,
       "pycparser-3.11-py3-none-any.whl": 51178,
       "requests-2.34.2-py3-none-any.whl": 73075,
       "requests_oauthlib-2.0.0-py2.py3-none-any.whl": 24179,
       "six-1.17.0-py2.py3-none-any.whl": 11050,
       "tensorboard-2.10.1-py3-none-any.whl": 5873392,
       "tensorboard_data_server-0.6.1-py3-none-manylinux2010_x86_64.whl": 4910134,
       "tensorboard_plugin_wit-1.8.1-py3-none-any.whl": 781327,
       "tensorflow-2.10.1-cp310-cp310-manylinux_2_17_x86_64.manylinux2014_x86_64.whl": 578143480,
       "tensorflow_estimator-2.10.0-py2.py3-none-any.whl": 438698,
       "tensorflow_io_gcs_filesystem-0.37.1-cp310-cp310-manylinux_2_17_x86_64.manylinux2014_x86_64.whl": 5085736,
       "termcolor-3.3.0-py3-none-any.whl": 7734,
       "typing_extensions-4.16.0-py3-none-any.whl": 45571,
       "urllib3-2.8.1-py3-none-any.whl": 137362,
       "werkzeug-3.1.9-py3-none-any.whl": 228700,
       "wrapt-2.5.2-cp310-cp310-manylinux1_x86_64.manylinux_2_28_x86_64.manylinux_2_5_x86_64.whl": 231522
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
  version: 11.2.2
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc-ng: '>=12'
    libstdcxx-ng: '>=12'
  url: conda-forge/linux-64/cudatoolkit-11.2.2-hc23eb0c_13.conda
  hash:
    md5: 8494b1c8dcc0ec01f2d4652a90cd01ef
    sha256: c1f87f8b7c05abc56902ebe165fb8d6ca2302b866347097eba04e8728a91bd3f
  category: main
  optional: false
- name: cudnn
  version: 8.1.0.77
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cudatoolkit: 11.*
    libgcc-ng: '>=3.0'
    libstdcxx-ng: '>=3.4'
  url: conda-forge/linux-64/cudnn-8.1.0.77-h90431f1_0.tar.bz2
  hash:
    md5: 7b8da042080da30d6d1c00d2924d3f7c
    sha256: c94d2ab3521bb22a57f55c19590fbd703b25fc20d0e1be866137de5c3e785d83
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
  version: 3.10.22
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    bzip2: '>=1.0.8,<2.0a0'
    ld_impl_linux-64: '>=2.36.1'
    libexpat: '>=2.8.5,<3.0a0'
    libffi: '>=3.4,<4.0a0'
    libgcc: '>=14'
    liblzma: '>=5.8.3,<6.0a0'
    libnsl: '>=2.0.1,<2.1.0a0'
    libsqlite: '>=3.53.4,<4.0a0'
    libuuid: '>=2.42.4,<3.0a0'
    libxcrypt: '>=4.4.38'
    libzlib: '>=1.3.2,<2.0a0'
    ncurses: '>=6.6,<7.0a0'
    openssl: '>=3.5.9,<4.0a0'
    readline: '>=8.3,<9.0a0'
    tk: '>=8.6.13,<8.7.0a0'
    tzdata: ''
  url: conda-forge/linux-64/python-3.10.22-h267e890_0_cpython.conda
  hash:
    md5: 4dd10eb73930c39aa7bc48b979fa24e0
    sha256: 819fa140a71ab005c448bf164eb182f91610b50f0bffca5b0b94cb6773c5e2f4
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
  url: cffi-2.1.1-cp310-cp310-manylinux2014_x86_64.manylinux_2_17_x86_64.whl
  hash:
    sha256: 194cffa889098ced9976c3fc6340305e43f6303657d298da55366907c05c22d6
  category: main
  optional: false
- name: charset-normalizer
  version: 3.5.3
  manager: pip
  platform: linux-64
  dependencies: {}
  url: charset_normalizer-3.5.3-cp310-cp310-manylinux1_x86_64.manylinux_2_28_x86_64.manylinux_2_5_x86_64.whl
  hash:
    sha256: b6dad86d938104f9d43404029e5fc8392f82762d171933be4f192a6008bffa53
  category: main
  optional: false
- name: cryptography
  version: 51.0.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: cryptography-51.0.1-cp39-abi3-manylinux2014_x86_64.manylinux_2_17_x86_64.whl
  hash:
    sha256: b5490f60ed5d4f30ac82248c09ed32fbf9c6db71d1bf71037063e4bbd7fce94f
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
  version: 0.4.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: gast-0.4.0-py3-none-any.whl
  hash:
    sha256: b7adcdd5adbebf1adf17378da5ba3f543684dbec47b1cda1f3997e573cd542c4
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
  version: 1.86.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: grpcio-1.86.1-cp310-cp310-manylinux2014_x86_64.manylinux_2_17_x86_64.whl
  hash:
    sha256: a32fb4a644460b898c5b640242eaf3552816c17508dadceb1a4259e1b09db069
  category: main
  optional: false
- name: h5py
  version: 3.14.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: h5py-3.14.0-cp310-cp310-manylinux_2_17_x86_64.manylinux2014_x86_64.whl
  hash:
    sha256: 1223b902ef0b5d90bcc8a4778218d6d6cd0f5561861611eda59fa6c52b922f4d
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
  version: 2.10.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: keras-2.10.0-py2.py3-none-any.whl
  hash:
    sha256: 26a6e2c2522e7468ddea22710a99b3290493768fc08a39e75d1173a0e3452fdf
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
  version: 3.10.3
  manager: pip
  platform: linux-64
  dependencies: {}
  url: markdown-3.10.3-py3-none-any.whl
  hash:
    sha256: fa6c92a00a4a3c98b22728c64a935ae1928250ae65058a6ded814d2cc29a4cea
  category: main
  optional: false
- name: markupsafe
  version: 3.0.4
  manager: pip
  platform: linux-64
  dependencies: {}
  url: markupsafe-3.0.4-cp310-cp310-manylinux2014_x86_64.manylinux_2_17_x86_64.manylinux_2_28_x86_64.whl
  hash:
    sha256: d1aca03ede943eb80ab3d63bb082c84b7aab85ea83bd0fd0c200260945fb49d9
  category: main
  optional: false
- name: numpy
  version: 1.26.4
  manager: pip
  platform: linux-64
  dependencies: {}
  url: numpy-1.26.4-cp310-cp310-manylinux_2_17_x86_64.manylinux2014_x86_64.whl
  hash:
    sha256: ffa75af20b44f8dba823498024771d5ac50620e6915abac414251bd971b4529f
  category: main
  optional: false
- name: nvidia-cuda-nvcc-cu11
  version: 11.8.89
  manager: pip
  platform: linux-64
  dependencies: {}
  url: nvidia_cuda_nvcc_cu11-11.8.89-py3-none-manylinux1_x86_64.whl
  hash:
    sha256: 3e25894debe6ce87e6dbb99b2311fba6f56c1b647daae2c4e5de537dc5d88876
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
  version: 3.19.6
  manager: pip
  platform: linux-64
  dependencies: {}
  url: protobuf-3.19.6-cp310-cp310-manylinux_2_17_x86_64.manylinux2014_x86_64.whl
  hash:
    sha256: 11478547958c2dfea921920617eb457bc26867b0d1aa065ab05f35080c5d9eb6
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
  version: '3.11'
  manager: pip
  platform: linux-64
  dependencies: {}
  url: pycparser-3.11-py3-none-any.whl
  hash:
    sha256: 51d5a8ba2be0bbe440b99d2112604c95bbbc3c2748a64260186c541e1729cd80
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
  version: 2.10.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: tensorboard-2.10.1-py3-none-any.whl
  hash:
    sha256: fb9222c1750e2fa35ef170d998a1e229f626eeced3004494a8849c88c15d8c1c
  category: main
  optional: false
- name: tensorboard-data-server
  version: 0.6.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: tensorboard_data_server-0.6.1-py3-none-manylinux2010_x86_64.whl
  hash:
    sha256: d8237580755e58eff68d1f3abefb5b1e39ae5c8b127cc40920f9c4fb33f4b98a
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
  version: 2.10.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: tensorflow-2.10.1-cp310-cp310-manylinux_2_17_x86_64.manylinux2014_x86_64.whl
  hash:
    sha256: 20f1d579b849afaea7b10f7693dc43b1d07321d279a016f01e2ddfe971d0d8af
  category: main
  optional: false
- name: tensorflow-estimator
  version: 2.10.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: tensorflow_estimator-2.10.0-py2.py3-none-any.whl
  hash:
    sha256: f324ea17cd57f16e33bf188711d5077e6b2e5f5a12c328d6e01a07b23888edcd
  category: main
  optional: false
- name: tensorflow-io-gcs-filesystem
  version: 0.37.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: tensorflow_io_gcs_filesystem-0.37.1-cp310-cp310-manylinux_2_17_x86_64.manylinux2014_x86_64.whl
  hash:
    sha256: 9679b36e3a80921876f31685ab6f7270f3411a4cc51bc2847e80d0e4b5291e27
  category: main
  optional: false
- name: termcolor
  version: 3.3.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: termcolor-3.3.0-py3-none-any.whl
  hash:
    sha256: cf642efadaf0a8ebbbf4bc7a31cec2f9b5f21a9f726f4ccbb08192c9c26f43a5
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
  version: 2.5.2
  manager: pip
  platform: linux-64
  dependencies: {}
  url: wrapt-2.5.2-cp310-cp310-manylinux1_x86_64.manylinux_2_28_x86_64.manylinux_2_5_x86_64.whl
  hash:
    sha256: 0fa61d2f1033039aa47f8f1b4e076ca3c9d0fc08e448c4b1bd06d8b59da89cbf
  category: main
  optional: false
