version: 1
metadata:
  content_hash:
    linux-64: 6ebad70b3f308eb2ed5e9f467e210b39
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
       "tensorflow": "2.13.1",
       "distribution": "tensorflow",
       "python": "3.11",
       "platform": "linux-64",
       "backend": "conda",
       "stack": "conda-11.8-cudnn8.9",
       "cuda": "11.8",
       "cudnn": "8.9",
       "ptxas": "11.8",
       "legacy_keras": false,
       "requested": [],
       "glibc": "2.17",
       "inputs": "09dd98d6a991a0a1c26442e6a0f1404d",
       "checksum": "a64886ea63008d30c860985840f1f979"
      }
    tfenv-sizes: |-
      {
       "_openmp_mutex-4.5-20_gnu.conda": 28948,
       "bzip2-1.0.8-hda65f42_10.conda": 257808,
       "ca-certificates-2026.10.18-hbd8a1cb_0.conda": 129191,
       "cuda-version-11.8-h70ddcb2_3.conda": 21043,
       "cudatoolkit-11.8.0-h4ba93d1_13.conda": 715605660,
       "cudnn-8.9.7.29-hbc23b4c_3.conda": 465458543,
       "ld_impl_linux-64-2.46.1-default_hbd61a6d_103.conda": 742109,
       "libexpat-2.8.5-hd2095e1_0.conda": 77893,
       "libffi-3.7.0-h81df57d_1.conda": 68004,
       "libgcc-16.2.0-ha9f2e26_7.conda": 1058444,
       "libgcc-ng-16.2.0-h69a702a_7.conda": 28616,
       "libgomp-16.2.0-he0feb66_7.conda": 640566,
       "liblzma-5.8.3-hb03c661_1.conda": 112995,
       "libnsl-2.0.1-hb9d3cd8_1.conda": 33731,
       "libpython-3.11.17-ha57cdbe_2_cpython.conda": 7820542,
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
       "gast-0.4.0-py3-none-any.whl": 9824,
       "google_auth-2.63.7-py3-none-any.whl": 283441,
       "google_auth_oauthlib-1.0.0-py2.py3-none-any.whl": 18926,
       "google_pasta-0.2.0-py3-none-any.whl": 57471,
       "grpcio-1.74.0-cp311-cp311-manylinux_2_17_x86_64.manylinux2014_x86_64.whl": 6219544,
       "h5py-3.14.0-cp311-cp311-manylinux_2_17_x86_64.manylinux2014_x86_64.whl": 4516618,
       "idna-3.22-py3-none-any.whl": 70668,
       "keras-2.13.1-py3-none-any.whl": 1703632,
       "libclang-18.1.1-py2.py3-none-manylinux2010_x86_64.whl": 24515943,
       "markdown-3.11.4-py3-none-any.whl": 119551,
       "markupsafe-3.0.4-cp311-cp311-manylinux2014_x86_64.manylinux_2_17_x86_64.manylinux_2_28_x86_64.whl": 22961,
       "numpy-1.24.3-cp311-cp311-manylinux_2_17_x86_64.manylinux2014_x86_64.whl": 17278482,
       "nvidia_cuda_nvcc_cu11-11.8.89-py3-none-manylinux1_x86_64.whl": 19516522,
       "oauthlib-4.0.1-py3-none-any.whl": 161934,
       "opt_einsum-3.4.0-py3-none-any.whl": 71932,
       "protobuf-4.25.9-cp37-abi3-manylinux2014_x86_64.whl": 295178,
       "pyasn1-0.6.5-py3-none-any.whl": 84807,
       "pyasn1_modules-0.4.2-py3-none-any.whl": 181259,
       "pycparser-3.12-py3-none-any.whl": 62600,
       "requests-2.34.2-py3-none-any.whl": 73075,
       "requests_oauthlib-2.0.0-py2.py3-none-any.whl": 24179,
       "six-1.17.0-py2.py3-none-any.whl": 11050,
       "tensorboard-2.13.0-py3-none-any.whl": 5569681,
       "tensorboard_data_server-0.7.2-py3-none-any.whl": 2356,
       "tensorflow-2.13.1-cp311-cp311-manylinux_2_17_x86_64.manylinux2014_x86_64.whl": 479708939,
       "tensorflow_estimator-2.13.0-py2.py3-none-any.whl": 440805,
       "tensorflow_io_gcs_filesystem-0.37.1-cp311-cp311-manylinux_2_17_x86_64.manylinux2014_x86_64.whl": 5085736,
       "termcolor-3.4.0-py3-none-any.whl": 11620,
       "typing_extensions-4.5.0-py3-none-any.whl": 27736,
       "urllib3-2.8.1-py3-none-any.whl": 137362,
       "werkzeug-3.1.9-py3-none-any.whl": 228700,
       "wrapt-2.5.2-cp311-cp311-manylinux1_x86_64.manylinux_2_28_x86_64.manylinux_2_5_x86_64.whl": 240286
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
- name: cuda-version
  version: '11.8'
  manager: conda
  platform: linux-64
  dependencies: {}
  url: conda-forge/noarch/cuda-version-11.8-h70ddcb2_3.conda
  hash:
    md5: 670f0e1593b8c1d84f57ad5fe5256799
    sha256: 53e0ffc14ea2f2b8c12320fd2aa38b01112763eba851336ff5953b436ae61259
  category: main
  optional: false
- name: cudatoolkit
  version: 11.8.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc-ng: '>=12'
    libstdcxx-ng: '>=12'
  url: conda-forge/linux-64/cudatoolkit-11.8.0-h4ba93d1_13.conda
  hash:
    md5: eb43f5f1f16e2fad2eba22219c3e499b
    sha256: 1797bacaf5350f272413c7f50787c01aef0e8eb955df0f0db144b10be2819752
  category: main
  optional: false
- name: cudnn
  version: 8.9.7.29
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-version: '>=11.0,<12.0a0'
    cudatoolkit: 11.*
    libgcc-ng: '>=12'
    libstdcxx-ng: '>=12'
    libzlib: '>=1.2.13,<2.0.0a0'
  url: conda-forge/linux-64/cudnn-8.9.7.29-hbc23b4c_3.conda
  hash:
    md5: 4a2d5fab2871d95544de4e1752948d0f
    sha256: c553234d447d9938556f067aba7a4686c8e5427e03e740e67199da3782cc420c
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
  version: 1.0.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: google_auth_oauthlib-1.0.0-py2.py3-none-any.whl
  hash:
    sha256: 95880ca704928c300f48194d1770cf5b1462835b6e49db61445a520f793fd5fb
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
  version: 1.74.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: grpcio-1.74.0-cp311-cp311-manylinux_2_17_x86_64.manylinux2014_x86_64.whl
  hash:
    sha256: c98e0b7434a7fa4e3e63f250456eaef52499fba5ae661c58cc5b5477d11e7182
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
  version: 2.13.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: keras-2.13.1-py3-none-any.whl
  hash:
    sha256: 5ce5f706f779fa7330e63632f327b75ce38144a120376b2ae1917c00fa6136af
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
- name: numpy
  version: 1.24.3
  manager: pip
  platform: linux-64
  dependencies: {}
  url: numpy-1.24.3-cp311-cp311-manylinux_2_17_x86_64.manylinux2014_x86_64.whl
  hash:
    sha256: a1d3c026f57ceaad42f8231305d4653d5f05dc6332a730ae5c0bea3513de0950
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
  version: 2.13.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: tensorboard-2.13.0-py3-none-any.whl
  hash:
    sha256: ab69961ebddbddc83f5fa2ff9233572bdad5b883778c35e4fe94bf1798bd8481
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
  version: 2.13.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: tensorflow-2.13.1-cp311-cp311-manylinux_2_17_x86_64.manylinux2014_x86_64.whl
  hash:
    sha256: c2f109daa5d0cbabb3df5fdebcde0ca895d891e18d03e08cb6742c96a6be7012
  category: main
  optional: false
- name: tensorflow-estimator
  version: 2.13.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: tensorflow_estimator-2.13.0-py2.py3-none-any.whl
  hash:
    sha256: 6f868284eaa654ae3aa7cacdbef2175d0909df9fcf11374f5166f8bf475952aa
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
  version: 4.5.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: typing_extensions-4.5.0-py3-none-any.whl
  hash:
    sha256: fb33085c39dd998ac16d1431ebc293a8b3eedd00fd4a32de0ff79002c19511b4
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
  url: wrapt-2.5.2-cp311-cp311-manylinux1_x86_64.manylinux_2_28_x86_64.manylinux_2_5_x86_64.whl
  hash:
    sha256: 0743950d3dda9940e56f81f5334ba051c4fe2e1421e4e4a4ef8eb8fb86a90894
  category: main
  optional: false
