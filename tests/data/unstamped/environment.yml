# TensorFlow 2.22.0, Python 3.11, CPU only (conda backend), for linux-64
# Written by tfenv. After installing it, run `tfenv wire PREFIX`, or TensorFlow may not find CUDA.
name: tf-2.22
channels:
- conda-forge
- nodefaults
dependencies:
- pip=1.0=0
- python=3.11.0=0_cpython
- pip:
  - -e ./lib
  - numpy==2.1.0
  - pandas==1.0
  - sourceonly==1.0
  - tensorboard==1.0
  - tensorflow-cpu==2.22.0
