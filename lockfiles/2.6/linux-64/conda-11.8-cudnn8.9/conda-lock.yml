version: 1
metadata:
  content_hash:
    linux-64: fa064485abfc241a1485eed76558cc64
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
       "tensorflow": "2.6.5",
       "distribution": "tensorflow",
       "python": "3.9",
       "platform": "linux-64",
       "backend": "conda",
       "stack": "conda-11.8-cudnn8.9",
       "cuda": "11.8",
       "cudnn": "8.9",
       "ptxas": "11.8",
       "legacy_keras": false,
       "requested": [],
       "glibc": "2.17",
       "inputs": "50de5febcd179fd228232c1944fd2fdd",
       "checksum": "2d35f69d816ef25a990b913c3162292e"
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
       "libsqlite-3.54.1-h0737f62_100.conda": 980418,
       "libstdcxx-16.2.0-h934c35e_7.conda": 6615436,
       "libstdcxx-ng-16.2.0-hdf11a46_7.conda": 28665,
       "libuuid-2.42.4-hcfc3c73_0.conda": 34442,
       "libxcrypt-4.4.38-h280c20c_0.conda": 101957,
       "libzlib-1.3.2-h25fd6f3_3.conda": 63713,
       "ncurses-6.6-hdb14827_1.conda": 911196,
       "openssl-3.6.5-h781a0a9_0.conda": 3195299,
       "pip-25.2-pyh8b19718_0.conda": 1177168,
       "python-3.9.23-hc30ae73_0_cpython.conda": 23677900,
       "readline-8.3-hd6e31c0_1.conda": 348899,
       "setuptools-80.9.0-pyhff2d567_0.conda": 748788,
       "tk-8.6.13-noxft_h1df4ec4_4.conda": 3566806,
       "tzdata-2026c-h151e31d_0.conda": 118849,
       "wheel-0.45.1-pyhd8ed1ab_1.conda": 62931,
       "zstd-1.5.7-hb78ec9c_7.conda": 601301,
       "absl_py-0.15.0-py3-none-any.whl": 132009,
       "astunparse-1.6.3-py2.py3-none-any.whl": 12732,
       "cachetools-4.2.4-py3-none-any.whl": 10358,
       "certifi-2026.10.19.post1-py3-none-any.whl": 134047,
       "charset_normalizer-3.5.3-cp39-cp39-manylinux1_x86_64.manylinux_2_28_x86_64.manylinux_2_5_x86_64.whl": 264540,
       "clang-5.0.tar.gz": 30059,
       "flatbuffers-1.12-py2.py3-none-any.whl": 15414,
       "gast-0.4.0-py3-none-any.whl": 9824,
       "google_auth-1.35.0-py2.py3-none-any.whl": 152949,
       "google_auth_oauthlib-0.4.6-py2.py3-none-any.whl": 18306,
       "google_pasta-0.2.0-py3-none-any.whl": 57471,
       "grpcio-1.74.0-cp39-cp39-manylinux_2_17_x86_64.manylinux2014_x86_64.whl": 6215627,
       "h5py-3.1.0-cp39-cp39-manylinux1_x86_64.whl": 4356520,
       "idna-3.20-py3-none-any.whl": 69583,
       "importlib_metadata-8.7.1-py3-none-any.whl": 27865,
       "keras-2.6.0-py2.py3-none-any.whl": 1296331,
       "Keras_Preprocessing-1.1.2-py2.py3-none-any.whl": 42581,
       "markdown-3.9-py3-none-any.whl": 107441,
       "markupsafe-3.0.4-cp39-cp39-manylinux2014_x86_64.manylinux_2_17_x86_64.manylinux_2_28_x86_64.whl": 20583,
       "numpy-1.19.5-cp39-cp39-manylinux1_x86_64.whl": 13392564,
       "nvidia_cuda_nvcc_cu11-11.8.89-py3-none-manylinux1_x86_64.whl": 19516522,
       "oauthlib-4.0.1-py3-none-any.whl": 161934,
       "opt_einsum-3.3.0-py3-none-any.whl": 65486,
       "protobuf-3.19.6-cp39-cp39-manylinux_2_17_x86_64.manylinux2014_x86_64.whl": 1055457,
       "pyasn1-0.6.5-py3-none-any.whl": 84807,
       "pyasn1_modules-0.4.2-py3-none-any.whl": 181259,
       "requests-2.32.5-py3-none-any.whl": 64738,
       "requests_oauthlib-2.0.0-py2.py3-none-any.whl": 24179,
       "rsa-4.9.1-py3-none-any.whl": 34696,
       "six-1.15.0-py2.py3-none-any.whl": 10963,
       "tensorboard-2.6.0-py3-none-any.whl": 5550212,
       "tensorboard_data_server-0.6.1-py3-none-manylinux2010_x86_64.whl": 4910134,
       "tensorboard_plugin_wit-1.8.1-py3-none-any.whl": 781327,
       "tensorflow-2.6.5-cp39-cp39-manylinux2010_x86_64.whl": 464312533,
       "tensorflow_estimator-2.6.0-py2.py3-none-any.whl": 462895,
       "termcolor-1.1.0.tar.gz": 3912,
       "typing_extensions-3.10.0.2-py3-none-any.whl": 26288,
       "urllib3-2.6.3-py3-none-any.whl": 131584,
       "werkzeug-3.1.9-py3-none-any.whl": 228700,
       "wrapt-1.12.1.tar.gz": 27488,
       "zipp-3.23.1-py3-none-any.whl": 10378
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
  version: '25.2'
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.9,<3.13.0a0'
    setuptools: ''
    wheel: ''
  url: conda-forge/noarch/pip-25.2-pyh8b19718_0.conda
  hash:
    md5: dfce4b2af4bfe90cdcaf56ca0b28ddf5
    sha256: ec9ed3cef137679f3e3a68e286c6efd52144684e1be0b05004d9699882dadcdd
  category: main
  optional: false
- name: python
  version: 3.9.23
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    bzip2: '>=1.0.8,<2.0a0'
    ld_impl_linux-64: '>=2.36.1'
    libexpat: '>=2.7.0,<3.0a0'
    libffi: '>=3.4,<4.0a0'
    libgcc: '>=13'
    liblzma: '>=5.8.1,<6.0a0'
    libnsl: '>=2.0.1,<2.1.0a0'
    libsqlite: '>=3.50.0,<4.0a0'
    libuuid: '>=2.38.1,<3.0a0'
    libxcrypt: '>=4.4.36'
    libzlib: '>=1.3.1,<2.0a0'
    ncurses: '>=6.5,<7.0a0'
    openssl: '>=3.5.0,<4.0a0'
    readline: '>=8.2,<9.0a0'
    tk: '>=8.6.13,<8.7.0a0'
    tzdata: ''
  url: conda-forge/linux-64/python-3.9.23-hc30ae73_0_cpython.conda
  hash:
    md5: 624ab0484356d86a54297919352d52b6
    sha256: dcfc417424b21ffca70dddf7a86ef69270b3e8d2040c748b7356a615470d5298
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
  version: 80.9.0
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.9'
  url: conda-forge/noarch/setuptools-80.9.0-pyhff2d567_0.conda
  hash:
    md5: 4de79c071274a53dcaf2a8c749d1499e
    sha256: 972560fcf9657058e3e1f97186cc94389144b46dbdf58c807ce62e83f977e863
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
  version: 0.45.1
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.9'
  url: conda-forge/noarch/wheel-0.45.1-pyhd8ed1ab_1.conda
  hash:
    md5: 75cb7132eb58d97896e173ef12ac9986
    sha256: 1b34021e815ff89a4d902d879c3bd2040bc1bd6169b32e9427497fa05c55f1ce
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
  version: 0.15.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: absl_py-0.15.0-py3-none-any.whl
  hash:
    sha256: ea907384af023a7e681368bedb896159ab100c7db593efbbd5cde22af11270cd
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
  url: charset_normalizer-3.5.3-cp39-cp39-manylinux1_x86_64.manylinux_2_28_x86_64.manylinux_2_5_x86_64.whl
  hash:
    sha256: 39229c222445415db07a0be4dff8ad1addc3126644d7aa72d73f1575b637d69e
  category: main
  optional: false
- name: clang
  version: '5.0'
  manager: pip
  platform: linux-64
  dependencies: {}
  url: clang-5.0.tar.gz
  hash:
    sha256: ceccae97eda0225a5b44d42ffd61102e248325c2865ca53e4407746464a5333a
  category: main
  optional: false
- name: flatbuffers
  version: '1.12'
  manager: pip
  platform: linux-64
  dependencies: {}
  url: flatbuffers-1.12-py2.py3-none-any.whl
  hash:
    sha256: 9e9ef47fa92625c4721036e7c4124182668dc6021d9e7c73704edd395648deb9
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
  version: 1.74.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: grpcio-1.74.0-cp39-cp39-manylinux_2_17_x86_64.manylinux2014_x86_64.whl
  hash:
    sha256: 5f251c355167b2360537cf17bea2cf0197995e551ab9da6a0a59b3da5e8704f9
  category: main
  optional: false
- name: h5py
  version: 3.1.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: h5py-3.1.0-cp39-cp39-manylinux1_x86_64.whl
  hash:
    sha256: 80c623be10479e81b64fa713b7ed4c0bbe9f02e8e7d2a2e5382336087b615ce4
  category: main
  optional: false
- name: idna
  version: '3.20'
  manager: pip
  platform: linux-64
  dependencies: {}
  url: idna-3.20-py3-none-any.whl
  hash:
    sha256: ab7ae7122974553370f0bdb919e1a960b2cd1bc1ef0276416d896db81c14582c
  category: main
  optional: false
- name: importlib-metadata
  version: 8.7.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: importlib_metadata-8.7.1-py3-none-any.whl
  hash:
    sha256: 5a1f80bf1daa489495071efbb095d75a634cf28a8bc299581244063b53176151
  category: main
  optional: false
- name: keras
  version: 2.6.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: keras-2.6.0-py2.py3-none-any.whl
  hash:
    sha256: 504af5656a9829fe803ce48a8580ef16916e89906aceddad9e098614269437e7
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
  version: '3.9'
  manager: pip
  platform: linux-64
  dependencies: {}
  url: markdown-3.9-py3-none-any.whl
  hash:
    sha256: 9f4d91ed810864ea88a6f32c07ba8bee1346c0cc1f6b1f9f6c822f2a9667d280
  category: main
  optional: false
- name: markupsafe
  version: 3.0.4
  manager: pip
  platform: linux-64
  dependencies: {}
  url: markupsafe-3.0.4-cp39-cp39-manylinux2014_x86_64.manylinux_2_17_x86_64.manylinux_2_28_x86_64.whl
  hash:
    sha256: 5e8b3d0b18fd623afa12ecb2ce8d8becef69f9b5440c6330c7972200e0bb84b0
  category: main
  optional: false
- name: numpy
  version: 1.19.5
  manager: pip
  platform: linux-64
  dependencies: {}
  url: numpy-1.19.5-cp39-cp39-manylinux1_x86_64.whl
  hash:
    sha256: 7fb43004bce0ca31d8f13a6eb5e943fa73371381e53f7074ed21a4cb786c32f8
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
  version: 3.19.6
  manager: pip
  platform: linux-64
  dependencies: {}
  url: protobuf-3.19.6-cp39-cp39-manylinux_2_17_x86_64.manylinux2014_x86_64.whl
  hash:
    sha256: 878b4cd080a21ddda6ac6d1e163403ec6eea2e206cf225982ae04567d39be7b0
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
  version: 2.32.5
  manager: pip
  platform: linux-64
  dependencies: {}
  url: requests-2.32.5-py3-none-any.whl
  hash:
    sha256: 2462f94637a34fd532264295e186976db0f5d453d1cdd31473c85a6a161affb6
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
  version: 1.15.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: six-1.15.0-py2.py3-none-any.whl
  hash:
    sha256: 8b74bedcbbbaca38ff6d7491d76f2b06b3592611af620f8426e82dddb04a5ced
  category: main
  optional: false
- name: tensorboard
  version: 2.6.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: tensorboard-2.6.0-py3-none-any.whl
  hash:
    sha256: f7dac4cdfb52d14c9e3f74585ce2aaf8e6203620a864e51faf84988b09f7bbdb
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
  version: 2.6.5
  manager: pip
  platform: linux-64
  dependencies: {}
  url: tensorflow-2.6.5-cp39-cp39-manylinux2010_x86_64.whl
  hash:
    sha256: 9d1c677ea56e8448c0c99119e97825bc5f13dc5989aab579f8b02da8ff82aa2b
  category: main
  optional: false
- name: tensorflow-estimator
  version: 2.6.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: tensorflow_estimator-2.6.0-py2.py3-none-any.whl
  hash:
    sha256: cf78528998efdb637ac0abaf525c929bf192767544eb24ae20d9266effcf5afd
  category: main
  optional: false
- name: termcolor
  version: 1.1.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: termcolor-1.1.0.tar.gz
  hash:
    sha256: 1d6d69ce66211143803fbc56652b41d73b4a400a2891d7bf7a1cdf4c02de613b
  category: main
  optional: false
- name: typing-extensions
  version: 3.10.0.2
  manager: pip
  platform: linux-64
  dependencies: {}
  url: typing_extensions-3.10.0.2-py3-none-any.whl
  hash:
    sha256: f1d25edafde516b146ecd0613dabcc61409817af4766fbbcfb8d1ad4ec441a34
  category: main
  optional: false
- name: urllib3
  version: 2.6.3
  manager: pip
  platform: linux-64
  dependencies: {}
  url: urllib3-2.6.3-py3-none-any.whl
  hash:
    sha256: bf272323e553dfb2e87d9bfd225ca7b0f467b919d7bbd355436d3fd37cb0acd4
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
  version: 1.12.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: wrapt-1.12.1.tar.gz
  hash:
    sha256: b62ffa81fb85f4332a4f609cab4ac40709470da05643a082ec1eb88e6d9b97d7
  category: main
  optional: false
- name: zipp
  version: 3.23.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: zipp-3.23.1-py3-none-any.whl
  hash:
    sha256: 0b3596c50a5c700c9cb40ba8d86d9f2cc4807e9bedb06bcdf7fac85633e444dc
  category: main
  optional: false
