version: 1
metadata:
  content_hash:
    linux-64: f6fd28eef8eb9231a199e3dc99ae200e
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
       "tensorflow": "2.22.1",
       "distribution": "tensorflow",
       "python": "3.12",
       "platform": "linux-64",
       "backend": "conda",
       "stack": "conda-12.9-cudnn9.10",
       "cuda": "12.9",
       "cudnn": "9.10",
       "ptxas": "12.9",
       "legacy_keras": false,
       "requested": [],
       "glibc": "2.28",
       "inputs": "fe3d9efcff579c8035c484c139226e02",
       "checksum": "6bb60ba4b7552159b868ed68e24ccac6"
      }
    tfenv-sizes: |-
      {
       "_openmp_mutex-4.5-20_gnu.conda": 28948,
       "bzip2-1.0.8-hda65f42_10.conda": 257808,
       "ca-certificates-2026.10.18-hbd8a1cb_0.conda": 129191,
       "cuda-crt-tools-12.9.86-ha770c72_2.conda": 29138,
       "cuda-cudart-12.9.79-h5888daf_0.conda": 23242,
       "cuda-cudart_linux-64-12.9.79-h3f2d84a_0.conda": 197249,
       "cuda-cupti-12.9.79-h676940d_2.conda": 1854034,
       "cuda-nvcc-tools-12.9.86-he02047a_2.conda": 27380012,
       "cuda-nvrtc-12.9.86-hecca717_1.conda": 67168282,
       "cuda-nvvm-tools-12.9.86-h4bc722e_2.conda": 24246736,
       "cuda-version-12.9-h4f385c5_3.conda": 21578,
       "cudnn-9.10.2.21-hbcb9cd8_0.conda": 19646,
       "ld_impl_linux-64-2.46.1-default_hbd61a6d_103.conda": 742109,
       "libcublas-12.9.2.10-h676940d_0.conda": 467672248,
       "libcudnn-9.10.2.21-hf7e9902_0.conda": 526823453,
       "libcudnn-dev-9.10.2.21-h58dd1b1_0.conda": 44188,
       "libcufft-11.4.1.4-hecca717_1.conda": 162080769,
       "libcurand-10.3.10.19-h676940d_1.conda": 46221876,
       "libcusolver-11.7.5.82-h676940d_2.conda": 205149446,
       "libcusparse-12.5.10.65-hecca717_2.conda": 208846028,
       "libexpat-2.8.5-hd2095e1_0.conda": 77893,
       "libffi-3.7.0-h81df57d_1.conda": 68004,
       "libgcc-16.2.0-ha9f2e26_7.conda": 1058444,
       "libgomp-16.2.0-he0feb66_7.conda": 640566,
       "liblzma-5.8.3-hb03c661_1.conda": 112995,
       "libnsl-2.0.1-hb9d3cd8_1.conda": 33731,
       "libnvjitlink-12.9.86-hecca717_2.conda": 30515495,
       "libpython-3.12.15-ha57cdbe_2_cpython.conda": 8775924,
       "libsqlite-3.54.1-h0737f62_100.conda": 980418,
       "libstdcxx-16.2.0-h934c35e_7.conda": 6615436,
       "libuuid-2.42.4-hcfc3c73_0.conda": 34442,
       "libxcrypt-4.4.38-h280c20c_0.conda": 101957,
       "libzlib-1.3.2-h25fd6f3_3.conda": 63713,
       "nccl-2.32.3.1-h4d09622_0.conda": 333481569,
       "ncurses-6.6-hdb14827_1.conda": 911196,
       "openssl-3.6.5-h781a0a9_0.conda": 3195299,
       "packaging-26.3-pyhc364b38_0.conda": 116363,
       "pip-26.2.1-pyh8b19718_0.conda": 1199593,
       "python-3.12.15-h5f976f7_2_cpython.conda": 23065587,
       "readline-8.3-hd6e31c0_1.conda": 348899,
       "setuptools-80.10.2-pyh332efcf_0.conda": 678888,
       "tk-8.6.13-noxft_h1df4ec4_4.conda": 3566806,
       "tzdata-2026c-h151e31d_0.conda": 118849,
       "wheel-0.48.0-pyhd8ed1ab_0.conda": 34528,
       "zstd-1.5.7-hb78ec9c_7.conda": 601301,
       "absl_py-2.5.1-py3-none-any.whl": 137673,
       "astunparse-1.6.3-py2.py3-none-any.whl": 12732,
       "certifi-2026.10.19.post1-py3-none-any.whl": 134047,
       "charset_normalizer-3.5.3-cp312-cp312-manylinux1_x86_64.manylinux_2_28_x86_64.manylinux_2_5_x86_64.whl": 257134,
       "flatbuffers-26.12.11-py3-none-any.whl": 30962,
       "gast-0.7.0-py3-none-any.whl": 22966,
       "google_pasta-0.2.0-py3-none-any.whl": 57471,
       "grpcio-1.86.1-cp312-cp312-manylinux2014_x86_64.manylinux_2_17_x86_64.whl": 7389901,
       "h5py-3.14.0-cp312-cp312-manylinux_2_17_x86_64.manylinux2014_x86_64.whl": 4929422,
       "idna-3.22-py3-none-any.whl": 70668,
       "keras-3.16.0-py3-none-any.whl": 1730660,
       "libclang-18.1.1-py2.py3-none-manylinux2010_x86_64.whl": 24515943,
       "markdown-3.11.4-py3-none-any.whl": 119551,
       "markdown_it_py-4.4.0-py3-none-any.whl": 100181,
       "markupsafe-3.0.4-cp312-cp312-manylinux2014_x86_64.manylinux_2_17_x86_64.manylinux_2_28_x86_64.whl": 22985,
       "mdurl-0.1.2-py3-none-any.whl": 9979,
       "ml_dtypes-0.7.0-cp312-cp312-manylinux_2_27_x86_64.manylinux_2_28_x86_64.whl": 463670,
       "namex-0.1.0-py3-none-any.whl": 5905,
       "numpy-2.5.5-cp312-cp312-manylinux_2_27_x86_64.manylinux_2_28_x86_64.whl": 15720599,
       "opt_einsum-3.4.0-py3-none-any.whl": 71932,
       "optree-0.20.0-cp312-cp312-manylinux_2_27_x86_64.manylinux_2_28_x86_64.whl": 488981,
       "pillow-13.0.0-cp312-cp312-manylinux_2_27_x86_64.manylinux_2_28_x86_64.whl": 7144542,
       "protobuf-7.37.1-cp310-abi3-manylinux2014_x86_64.whl": 360691,
       "pygments-2.21.1-py3-none-any.whl": 1256096,
       "requests-2.34.2-py3-none-any.whl": 73075,
       "rich-15.0.0-py3-none-any.whl": 310654,
       "six-1.17.0-py2.py3-none-any.whl": 11050,
       "tensorboard-2.22.0-py3-none-any.whl": 5557096,
       "tensorboard_data_server-0.7.2-py3-none-any.whl": 2356,
       "tensorflow-2.22.1-cp312-cp312-manylinux_2_27_x86_64.whl": 635426755,
       "termcolor-3.4.0-py3-none-any.whl": 11620,
       "typing_extensions-4.16.0-py3-none-any.whl": 45571,
       "urllib3-2.8.1-py3-none-any.whl": 137362,
       "werkzeug-3.1.9-py3-none-any.whl": 228700,
       "wrapt-2.5.2-cp312-cp312-manylinux1_x86_64.manylinux_2_28_x86_64.manylinux_2_5_x86_64.whl": 250614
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
  version: 12.9.86
  manager: conda
  platform: linux-64
  dependencies:
    cuda-version: '>=12.9,<12.10.0a0'
  url: conda-forge/linux-64/cuda-crt-tools-12.9.86-ha770c72_2.conda
  hash:
    md5: 503a94e20d2690d534d676a764a1852c
    sha256: 2da9964591af14ba11b2379bed01d56e7185260ee0998d1a939add7fb752db45
  category: main
  optional: false
- name: cuda-cudart
  version: 12.9.79
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-cudart_linux-64: 12.9.79 h3f2d84a_0
    cuda-version: '>=12.9,<12.10.0a0'
    libgcc: '>=13'
    libstdcxx: '>=13'
  url: conda-forge/linux-64/cuda-cudart-12.9.79-h5888daf_0.conda
  hash:
    md5: cb15315d19b58bd9cd424084e58ad081
    sha256: 57d1294ecfaf9dc8cdb5fc4be3e63ebc7614538bddb5de53cfd9b1b7de43aed5
  category: main
  optional: false
- name: cuda-cudart_linux-64
  version: 12.9.79
  manager: conda
  platform: linux-64
  dependencies:
    cuda-version: '>=12.9,<12.10.0a0'
  url: conda-forge/noarch/cuda-cudart_linux-64-12.9.79-h3f2d84a_0.conda
  hash:
    md5: 64508631775fbbf9eca83c84b1df0cae
    sha256: 6cde0ace2b995b49d0db2eefb7bc30bf00ffc06bb98ef7113632dec8f8907475
  category: main
  optional: false
- name: cuda-cupti
  version: 12.9.79
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.28,<3.0.a0'
    cuda-version: '>=12.9,<12.10.0a0'
    libgcc: '>=14'
    libstdcxx: '>=14'
  url: conda-forge/linux-64/cuda-cupti-12.9.79-h676940d_2.conda
  hash:
    md5: dcbc9b64f862ad6f92fa15bb9e95cb57
    sha256: c6c5ba6456af7ab6580868bc9c25b57fddde819d59458d3dea28b3d9b162a9fd
  category: main
  optional: false
- name: cuda-nvcc-tools
  version: 12.9.86
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-crt-tools: 12.9.86 ha770c72_2
    cuda-nvvm-tools: 12.9.86 h4bc722e_2
    cuda-version: '>=12.9,<12.10.0a0'
    libgcc: '>=12'
    libstdcxx: '>=12'
  url: conda-forge/linux-64/cuda-nvcc-tools-12.9.86-he02047a_2.conda
  hash:
    md5: dc256c9864c2e8e9c817fbca1c84a4bc
    sha256: 0e849be7b5e4832ca218ec2c48a9ba3a15a984f629e2e54f38a53f4f57220341
  category: main
  optional: false
- name: cuda-nvrtc
  version: 12.9.86
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-version: '>=12.9,<12.10.0a0'
    libgcc: '>=14'
    libstdcxx: '>=14'
  url: conda-forge/linux-64/cuda-nvrtc-12.9.86-hecca717_1.conda
  hash:
    md5: 53f0062e2243b26e43ddac0b5267c6a3
    sha256: 68f81268c25befa9b70dc49af469ab0eb131960e3700b9a4edb46a32da343a28
  category: main
  optional: false
- name: cuda-nvvm-tools
  version: 12.9.86
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-version: '>=12.9,<12.10.0a0'
    libgcc: '>=12'
  url: conda-forge/linux-64/cuda-nvvm-tools-12.9.86-h4bc722e_2.conda
  hash:
    md5: f9af26e4079adcd72688a8e8dbecb229
    sha256: 45f5e881ed0d973132a5475a0b5c066db6e748ef3a831a14dba8374b252e0067
  category: main
  optional: false
- name: cuda-version
  version: '12.9'
  manager: conda
  platform: linux-64
  dependencies: {}
  url: conda-forge/noarch/cuda-version-12.9-h4f385c5_3.conda
  hash:
    md5: b6d5d7f1c171cbd228ea06b556cfa859
    sha256: 5f5f428031933f117ff9f7fcc650e6ea1b3fef5936cf84aa24af79167513b656
  category: main
  optional: false
- name: cudnn
  version: 9.10.2.21
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.28,<3.0.a0'
    cuda-version: '>=12,<13.0a0'
    libcudnn-dev: 9.10.2.21 h58dd1b1_0
    libgcc: '>=14'
    libstdcxx: '>=14'
  url: conda-forge/linux-64/cudnn-9.10.2.21-hbcb9cd8_0.conda
  hash:
    md5: c8168e26c0a9f50425ac05d6a5201c12
    sha256: 5760ad9de2ecff210b018503168d26996497604608cf59f93df90f01ea4eb982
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
  version: 12.9.2.10
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.28,<3.0.a0'
    cuda-nvrtc: ''
    cuda-version: '>=12.9,<12.10.0a0'
    libgcc: '>=14'
    libstdcxx: '>=14'
  url: conda-forge/linux-64/libcublas-12.9.2.10-h676940d_0.conda
  hash:
    md5: 55dfb580a84aea59185586a306bf9605
    sha256: 16666002786d59dd7d62ddbeffe08c4118d882c986c6bf72443c7f983c24fb0a
  category: main
  optional: false
- name: libcudnn
  version: 9.10.2.21
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.28,<3.0.a0'
    cuda-nvrtc: ''
    cuda-version: '>=12,<13.0a0'
    libcublas: ''
    libgcc: '>=14'
    libstdcxx: '>=14'
    libzlib: '>=1.3.1,<2.0a0'
  url: conda-forge/linux-64/libcudnn-9.10.2.21-hf7e9902_0.conda
  hash:
    md5: a178a1f3642521f104ecceeefa138d01
    sha256: dc6b89e874867b2cdf08224059bd1543cbb72ed646da177c1454596469c9a4bb
  category: main
  optional: false
- name: libcudnn-dev
  version: 9.10.2.21
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.28,<3.0.a0'
    cuda-version: '>=12,<13.0a0'
    libcudnn: 9.10.2.21 hf7e9902_0
    libgcc: '>=14'
    libstdcxx: '>=14'
  url: conda-forge/linux-64/libcudnn-dev-9.10.2.21-h58dd1b1_0.conda
  hash:
    md5: 7d7a47d067261531c3089dcec326d6fa
    sha256: e9fef18b943a8181427734bc9fada8a594e3a8391fa2a8d59d980acfe1c2cf04
  category: main
  optional: false
- name: libcufft
  version: 11.4.1.4
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-version: '>=12.9,<12.10.0a0'
    libgcc: '>=14'
    libstdcxx: '>=14'
  url: conda-forge/linux-64/libcufft-11.4.1.4-hecca717_1.conda
  hash:
    md5: 75ae571353ec92c8f34d4cf6ec6ba264
    sha256: 62d4214c182c89cfb02271a42eaac56a41f50bbbea3b0d795a8e33f167a39a4e
  category: main
  optional: false
- name: libcurand
  version: 10.3.10.19
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.28,<3.0.a0'
    cuda-version: '>=12.9,<12.10.0a0'
    libgcc: '>=14'
    libstdcxx: '>=14'
  url: conda-forge/linux-64/libcurand-10.3.10.19-h676940d_1.conda
  hash:
    md5: 2a91559a9345bedf09af8b7903deb6e6
    sha256: 3d40daf956b220cc367a6306ede1e259446fb844051bcfed87c46539cc1aaf03
  category: main
  optional: false
- name: libcusolver
  version: 11.7.5.82
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.28,<3.0.a0'
    cuda-version: '>=12.9,<12.10.0a0'
    libcublas: '>=12.9.1.4,<12.10.0a0'
    libcusparse: '>=12.5.10.65,<12.6.0a0'
    libgcc: '>=14'
    libnvjitlink: '>=12.9.86,<13.0a0'
    libstdcxx: '>=14'
  url: conda-forge/linux-64/libcusolver-11.7.5.82-h676940d_2.conda
  hash:
    md5: bb6e31a0daa64ede76fe8d3fff01c06f
    sha256: 8691cf6b1585cf6251663029e00485da5a912f6ca0ff7e5c31a6d8d604b29253
  category: main
  optional: false
- name: libcusparse
  version: 12.5.10.65
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-version: '>=12.9,<12.10.0a0'
    libgcc: '>=14'
    libnvjitlink: '>=12.9.86,<13.0a0'
    libstdcxx: '>=14'
  url: conda-forge/linux-64/libcusparse-12.5.10.65-hecca717_2.conda
  hash:
    md5: 890ebfaad48c887d3d82847ec9d6bc79
    sha256: 7b511549a22df408d36dadbeabdfd9c35b124d9d6f000b29ffcbe4b38b7faeb7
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
  version: 3.12.15
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
  url: conda-forge/linux-64/libpython-3.12.15-ha57cdbe_2_cpython.conda
  hash:
    md5: fe256863f652549334a81a8e49fdf097
    sha256: 37017ac4a784c50f1fc73c7b0eb090c7f29f4541c9014c4b4e10daa275488fdd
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
  version: 2.32.3.1
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.28,<3.0.a0'
    cuda-version: '>=12,<13.0a0'
    libgcc: '>=14'
    libstdcxx: '>=14'
  url: conda-forge/linux-64/nccl-2.32.3.1-h4d09622_0.conda
  hash:
    md5: ca0d8a2217b44a9c92fabc8c551cdaa8
    sha256: 256911abd99eb8a9b2be10911e77d32e7633fa33135c7471d7867fc40071be50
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
  version: 3.12.15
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
    libpython: 3.12.15 ha57cdbe_2_cpython
    libsqlite: '>=3.54.0,<4.0a0'
    libuuid: '>=2.42.4,<3.0a0'
    libxcrypt: '>=4.4.38'
    libzlib: '>=1.3.2,<2.0a0'
    ncurses: '>=6.6,<7.0a0'
    openssl: '>=3.5.9,<4.0a0'
    readline: '>=8.3,<9.0a0'
    tk: '>=8.6.13,<8.7.0a0'
    tzdata: ''
  url: conda-forge/linux-64/python-3.12.15-h5f976f7_2_cpython.conda
  hash:
    md5: 13cef25ee4055b1fec19d35d20aadda2
    sha256: f8a38c33f627c68e35d02cc5a11eff25eadb853791ac40bf9cc569315d25bc54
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
- name: charset-normalizer
  version: 3.5.3
  manager: pip
  platform: linux-64
  dependencies: {}
  url: charset_normalizer-3.5.3-cp312-cp312-manylinux1_x86_64.manylinux_2_28_x86_64.manylinux_2_5_x86_64.whl
  hash:
    sha256: e5e4785d8a0adeadfbdf75f4efc357911842674651cbafd7e97f69b11ec3cbc6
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
  url: grpcio-1.86.1-cp312-cp312-manylinux2014_x86_64.manylinux_2_17_x86_64.whl
  hash:
    sha256: 9c0c24336610a4a02607336b73ddd12d8751cbff6fb1d6e3ba937ef30a3bffb5
  category: main
  optional: false
- name: h5py
  version: 3.14.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: h5py-3.14.0-cp312-cp312-manylinux_2_17_x86_64.manylinux2014_x86_64.whl
  hash:
    sha256: 0cbd41f4e3761f150aa5b662df991868ca533872c95467216f2bec5fcad84882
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
  version: 3.16.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: keras-3.16.0-py3-none-any.whl
  hash:
    sha256: f79877ec97dd8c654dd1ac35f8ed4fa28f0bd35997789ee34d16543457089f88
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
- name: markdown-it-py
  version: 4.4.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: markdown_it_py-4.4.0-py3-none-any.whl
  hash:
    sha256: 54aabf22be5c222fb6267aa11bed4c616658c7cee1ba0dc9bd87a1e3258395ad
  category: main
  optional: false
- name: markupsafe
  version: 3.0.4
  manager: pip
  platform: linux-64
  dependencies: {}
  url: markupsafe-3.0.4-cp312-cp312-manylinux2014_x86_64.manylinux_2_17_x86_64.manylinux_2_28_x86_64.whl
  hash:
    sha256: 8e124f974786f831d6043728e38296969d3579db8896fe004682f5758e613581
  category: main
  optional: false
- name: mdurl
  version: 0.1.2
  manager: pip
  platform: linux-64
  dependencies: {}
  url: mdurl-0.1.2-py3-none-any.whl
  hash:
    sha256: 84008a41e51615a49fc9966191ff91509e3c40b939176e643fd50a5c2196b8f8
  category: main
  optional: false
- name: ml-dtypes
  version: 0.7.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: ml_dtypes-0.7.0-cp312-cp312-manylinux_2_27_x86_64.manylinux_2_28_x86_64.whl
  hash:
    sha256: 3c4e47f553a04d33886160a9600e2313e5bee8c1c3da997baa23c8fecbfab189
  category: main
  optional: false
- name: namex
  version: 0.1.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: namex-0.1.0-py3-none-any.whl
  hash:
    sha256: e2012a474502f1e2251267062aae3114611f07df4224b6e06334c57b0f2ce87c
  category: main
  optional: false
- name: numpy
  version: 2.5.5
  manager: pip
  platform: linux-64
  dependencies: {}
  url: numpy-2.5.5-cp312-cp312-manylinux_2_27_x86_64.manylinux_2_28_x86_64.whl
  hash:
    sha256: 704d819265e5d1064d932968e9ee85fff2103ccc78c05b878c06943ba27b8507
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
- name: optree
  version: 0.20.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: optree-0.20.0-cp312-cp312-manylinux_2_27_x86_64.manylinux_2_28_x86_64.whl
  hash:
    sha256: 5c4ed341ea1ee7eb04eff01527b88a868cb19aac672a667e0aefadf7d14c0260
  category: main
  optional: false
- name: pillow
  version: 13.0.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: pillow-13.0.0-cp312-cp312-manylinux_2_27_x86_64.manylinux_2_28_x86_64.whl
  hash:
    sha256: 42d63be3af4f9b951b199b0a9d23365d37ab14687e6d77b74940432c8515c4ca
  category: main
  optional: false
- name: protobuf
  version: 7.37.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: protobuf-7.37.1-cp310-abi3-manylinux2014_x86_64.whl
  hash:
    sha256: bd78ca54d30a0569dafd4230d20891906145c06a98343e83bf71b186fca81417
  category: main
  optional: false
- name: pygments
  version: 2.21.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: pygments-2.21.1-py3-none-any.whl
  hash:
    sha256: 25abec17e464ad42ce80606a0f2f9d9097c59868e168ec41f28620c1d74f15e6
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
- name: rich
  version: 15.0.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: rich-15.0.0-py3-none-any.whl
  hash:
    sha256: 33bd4ef74232fb73fe9279a257718407f169c09b78a87ad3d296f548e27de0bb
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
  version: 2.22.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: tensorboard-2.22.0-py3-none-any.whl
  hash:
    sha256: ae3fd7746625789a96376b9b64118d2746f5fefe608d09b87f1f0df9a0886f34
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
  version: 2.22.1
  manager: pip
  platform: linux-64
  dependencies: {}
  url: tensorflow-2.22.1-cp312-cp312-manylinux_2_27_x86_64.whl
  hash:
    sha256: b4798cd26a93f4a13a9b2b5c6559b42fde3ec7b60c60a13d6e523e78d93756fd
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
  version: 2.5.2
  manager: pip
  platform: linux-64
  dependencies: {}
  url: wrapt-2.5.2-cp312-cp312-manylinux1_x86_64.manylinux_2_28_x86_64.manylinux_2_5_x86_64.whl
  hash:
    sha256: 092472b7b1494deef40dac5e9f6295013a9d51b112b5fbc4350f64dc2574e46a
  category: main
  optional: false
