# conda env create -f environment.yml && conda activate clusterlib && clusterlib lab
name: clusterlib
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9
  - ipywidgets>=7.7
  - jinja2>=3.1
  - jupyterlab>=4.4
  - lazy-loader>=0.4
  - matplotlib-base>=3.9
  - mistune>=3
  - nbconvert>=7.16
  - nbval>=0.11
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=2.2
  - pillow>=10
  - pygments>=2.17
  - scipy>=1.15
  - threadpoolctl>=3.1
  - tqdm>=4.66
  - pip
  - pip:
      # The course itself, with sphinx-mathjax-offline and sphinx-revealjs.
      - .
