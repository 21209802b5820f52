# What the paper leaves open, and what runs for each reading. docs/verdicts.md explains the keys.
count: 4
lighter: A reading has 4 splits, which on Adult take 5,000 of its rows.
plans:
  holdout4: {path: sklearn.model_selection.ShuffleSplit, params: {n_splits: 4, test_size: 0.2}}
  sample4:
    path: sklearn.model_selection.ShuffleSplit
    params: {n_splits: 4, train_size: 4000, test_size: 1000}
plan: holdout4
overrides: {adult: {plan: sample4}}
grids:
  of_forda: {partitioners: [forda], models: [svm, c45, network]}

choices:
  search:
    title: Search
    question: Where does the search start, and when does it stop?
    options:
      converged: {title: Until it converges, reason: The paper speaks of many rounds.}
      literal:
        title: By the paper's rule
        reason: The paper stops when the forest's fitness changes by at most η.
        params: {forda: {search: literal}}
  objective:
    title: Fitness
    question: How does the fitness join the dependency and the share of cuts dropped?
    options:
      product: {title: Product, reason: The paper lists no weight.}
      sum:
        title: Sum
        reason: The preset fitness of 2 is a sum's maximum.
        params: {forda: {objective: sum}}

blocks:
  svm: {methods: [forda_svm, modified_chi2_svm, caim_svm, tsd_svm, smd_svm]}
  lsc:
    datasets: [iris, flags, adult]
    methods: [forda_svm]
    sweep: {forda: [{lsc: 1}, {lsc: 5}]}
  other_models:
    datasets: [iris, breast_cancer_wisconsin, adult]
    methods:
      [forda_c45, caim_c45, kmeans_c45, dsm_c45, forda_network, caim_network, kmeans_network, dsm_network]

leaks:
  training_rows:
    title: Scored on training rows
    reason: Most figures of the paper's Table 2 do not fit the size of its test sets.
    methods: [forda_svm]
    scored_on: training_rows

sizes:
  smoke:
    count: 2
    plans: {holdout4: {params: {n_splits: 2}}}
    blocks: {svm: {methods: [forda_svm, caim_svm]}, lsc: null, other_models: null}
