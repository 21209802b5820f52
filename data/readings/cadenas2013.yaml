# What the paper leaves open, and what runs for each reading. docs/verdicts.md explains the keys.
count: 8
lighter: A reading has one 5-fold cross-validation instead of three, and 100 trees instead of 500.
plans:
  cv5: {path: sklearn.model_selection.StratifiedKFold, params: {n_splits: 5, shuffle: true}}
plan: cv5
params: {fuzzy_forest: {n_estimators: 100}}

choices:
  attributes:
    title: Attributes at a node
    question: Of which attributes does a node draw the square root?
    options:
      all: {title: All, reason: The paper writes √|A|.}
      usable:
        title: Those with cuts
        reason: The paper draws from the available attributes.
        params: {fuzzy_forest: {max_features: sqrt_usable}}
  combiner:
    title: Combiner
    question: How do the trees vote?
    options:
      soft: {title: Class shares, reason: It rests on no recalled formula.}
      mwf1:
        title: MWF1
        reason: This name is left over in the paper's Figure 3.
        params: {fuzzy_forest: {combiner: MWF1}}
  node_weight:
    title: Least node weight
    question: How small a node does the tree of candidate cuts still split?
    options:
      full: {title: 2 rows, reason: The paper gives no figure; this grows the tree in full.}
      early:
        title: 20 rows
        reason: The paper mentions a minimum number of examples.
        params: {ofp: {min_node_weight: 20}, bagofp: {min_node_weight: 20}}

blocks:
  main: {methods: [ofp, bagofp]}
  sweep:
    datasets: [glass, ionosphere]
    methods: [bagofp]
    sweep:
      bagofp: [{delta: 1, beta: 1}, {delta: 20, beta: 1}, {delta: 20, beta: 32}]

controls:
  majority:
    title: Majority class
    reason: It shows what needs no model.
    methods: {ofp: constant, bagofp: constant}
    baseline: true
leaks:
  all_rows:
    title: Sets from all rows
    reason: The paper does not say that it fits the sets inside each fold.
    methods: [ofp, bagofp]
    fitted_on: all_rows

sizes:
  smoke:
    count: 2
    plans: {cv5: {params: {n_splits: 2}}}
    params: {fuzzy_forest: {n_estimators: 10}}
    blocks: {main: {datasets: [wine]}}
