# Runs every rule on small settings, with no network and no mirror:
#     snakemake --cores 2 --configfile tests/smoke.yaml
sources: [installed]

# Each file in data/readings/ has a small version of itself.
readings: {size: smoke}

datasets:
  iris_sklearn:
    title: Iris (scikit-learn's copy)
    licence: CC BY 4.0
    credit: R. A. Fisher 1936
    files:
      iris.csv:
        sha256: f13ffa8fdd56fd8e6c8d16d4081a3fbd3114bcd0aae4256c43205169cd9d1449
        wheel: {requirement: scikit-learn==1.9.1, member: sklearn/datasets/data/iris.csv}
    reader: {format: text, skip_rows: 1}

plans:
  cv3x5:
    params: {n_splits: 3, n_repeats: 1}
  holdout10:
    params: {n_splits: 3}
  halves20:
    params: {n_splits: 3}

estimators:
  ofp:
    params: {population_size: 20, n_generations: 10}
  bagofp:
    params: {delta: 5, beta: 4, population_size: 20, n_generations: 10}
  fuzzy_forest:
    params: {n_estimators: 20}
  random_forest:
    params: {n_estimators: 20}
  best_three:
    path: sklearn.feature_selection.SelectKBest
    params: {k: 3}
  forda:
    params: {patience: 5}
  tuned_rules:
    params: {n_generations: 10}
  tuned_wang_mendel:
    params: {n_generations: 10}
  forest:
    params: {n_estimators: 20}
  reference_forest:
    params: {n_estimators: 20}

methods:
  full_chain: bagofp+best_three+svm

studies:
  cadenas2013:
    blocks:
      main:
        datasets: [iris_sklearn, wine]
        methods: [ofp, bagofp, random_forest]
      sweep:
        datasets: [wine]
        sweep: {bagofp: {delta: [1], beta: [1]}}
      beta_sweep:
        datasets: [wine]
        sweep: {bagofp: {delta: [5], beta: [2]}}
      extra:
        datasets: [wine]
        methods: [full_chain]
        plan: cv3x5
    overrides:
      iris_sklearn: {nominal: [A2]}
    figures:
      figure2: {params: {dataset: wine}}
  xu2020:
    blocks:
      svm:
        datasets: [iris_sklearn]
        methods: [none_svm, caim_svm, forda_svm]
      large_reference:
        datasets: []
      small_reference:
        datasets: []
      lsc:
        datasets: [iris_sklearn]
        sweep: {forda: {lsc: [1, 3]}}
      cart:
        datasets: [iris_sklearn]
        methods: [none_cart, forda_cart]
      other_models:
        datasets: [iris_sklearn]
        methods: [caim_c45, forda_c45, forda_network]
  bhatt2005:
    datasets: [operator, synthetic, iris_sklearn]
    blocks:
      forecast: null
  benchmark:
    datasets: [iris_sklearn, wine]
    budgets:
      caim: {attributes: 10}
    overrides: {wine: null}
    figures: {gains: null}
    methods:
      - none|equal_frequency|caim + svm|tree
      - equal_frequency+selector + forest|svm
      - forest|reference_forest
