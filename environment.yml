name: credit-study
channels:
  - conda-forge
dependencies:  # Python's libraries are pinned in constraints.txt
  - python=3.15
  - quarto>=1.9.38
  - pip
  - llvm-openmp  # on macOS, LightGBM and XGBoost need its libomp
