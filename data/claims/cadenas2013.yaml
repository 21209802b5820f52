# The paper's claims, in our words. docs/verdicts.md explains the keys.
citation: >-
  Cadenas, Garrido & Martínez (2013), "Improving a fuzzy discretization process by bagging",
  doi:10.5220/0004553402010212.
proposed: >-
  OFP takes candidate cuts from a decision tree, and a genetic algorithm turns them into fuzzy
  sets. BAGOFP bags both phases, to help where a table has few rows for its width. Both are
  judged by the accuracy of a fuzzy random forest on their sets.
deviations:
  - >-
    The paper only cites its forest and names no combiner, so the forest is a reconstruction. It
    averages class shares. Two recalled combiners, and another reading of the number of
    attributes that a node draws, are shown beside it.
  - The fitness formula is damaged in our copy. We read it with joint probabilities.
  - BAGOFP draws its β samples once a fit, where the paper draws them in every fitness call.
  - Folds are stratified; the paper does not say.
  - >-
    Vehicle has 846 rows, not 946. Glass has 6 classes that occur, not 7. WDBC has 30 attributes
    without its ID, not 31.
  - >-
    SRBCT is the unstandardised copy of the ISLP package, and Adenocarcinoma a third party's
    conversion, so neither need equal the authors' file.
  - The curves of Figures 2 and 3 are not available as numbers, so only ours are drawn.
glossary:
  OFP: optimized fuzzy partitions, the method that the paper improves
  BAGOFP: OFP with bagging, which repeats a step on random samples of the rows
shared:
  - &enough_rows [australian, breast_cancer_wisconsin, heart_statlog, iris, vehicle]
  - &few_rows
    [adenocarcinoma, appendicitis, glass, ionosphere, prostate, sonar, spectf, srbct, wdbc, wine]
claims:
  - id: bagging_helps
    phrase: bagging helps where rows are few
    claim: BAGOFP is more accurate than OFP where rows are few for the number of attributes.
    published: 89.19% against 84.88% on ten datasets, p = 2.2e-16
    headline: true
    evidence: [tables/table3, figures/figure5, figures/readings]
    rule: lead
    params: {method: bagofp, rivals: [ofp], datasets: *few_rows, published: 4.31}
    rests_on: the forest
    earlier_verdict: reproduced
  - id: significant_on_each
    phrase: the lead is significant on every such dataset
    claim: BAGOFP's lead is significant on each of the ten datasets with few rows.
    published: p from 0.001 to 0.012
    evidence: [tables/table3]
    rule: significant_count
    params: {method: bagofp, rivals: [ofp], datasets: *few_rows, paper_splits: 15, published: 10}
    rests_on: the forest
    earlier_verdict: partly
  - id: bagofp_level
    phrase: the bagged method reaches about 89%
    claim: BAGOFP averages about 89% on the ten datasets with few rows.
    published: 89.19%
    evidence: [tables/table3]
    rule: level
    params: {method: bagofp, datasets: *few_rows, at: [bagofp, test, 0]}
    rests_on: the forest
    earlier_verdict: partly
  - id: ofp_level
    phrase: the plain method reaches about 85%
    claim: OFP averages about 85% on the ten datasets with few rows.
    published: 84.88%
    evidence: [tables/table3]
    rule: near
    params: {method: ofp, datasets: *few_rows, at: [ofp, test, 0]}
    rests_on: the forest
    earlier_verdict: reproduced
  - id: no_difference
    phrase: bagging makes no difference where rows are plentiful
    claim: Where rows are plentiful, bagging makes no difference.
    published: 85.95% against 85.88% on five datasets, p = 0.58
    evidence: [tables/table2, figures/figure4]
    rule: equivalence
    params: {method: bagofp, rivals: [ofp], datasets: *enough_rows, published: 0.07}
    rests_on: the forest
    earlier_verdict: reproduced
  - id: fits_training_rows
    phrase: bagging fits the training rows better
    claim: BAGOFP fits the training rows better than OFP where rows are few.
    published: 99.40% against 90.76%
    evidence: [tables/table3, figures/figure5]
    rule: more
    params:
      {method: bagofp, rivals: [ofp], datasets: *few_rows, metric: train_accuracy, scale: 100,
       unit: points, published: 8.64}
    rests_on: the forest
    earlier_verdict: partly
  - id: more_attributes
    phrase: bagging cuts more attributes
    claim: Bagging gives cuts to more attributes where rows are few.
    published: stated without figures
    rule: more
    params:
      {method: bagofp, rivals: [ofp], datasets: *few_rows, metric: n_cut_columns, unit: attributes}
    rests_on: the fitness
    earlier_verdict: reproduced
  - id: rises_with_delta
    phrase: more bagged trees raise accuracy
    claim: Accuracy rises with the number of bagged trees, δ.
    published: Figures 2 and 3, on Glass and Ionosphere
    evidence: [tables/sweep, figures/figure2, figures/figure3]
    rule: lead
    params:
      {method: "bagofp:delta=20:beta=1", rivals: ["bagofp:delta=1:beta=1"], datasets: [glass, ionosphere]}
    rests_on: the forest
    earlier_verdict: not reproduced
  - id: levels_off
    phrase: accuracy then levels off
    claim: Once δ has risen, accuracy levels off.
    published: Figures 2 and 3, on Glass and Ionosphere
    evidence: [tables/sweep, figures/figure2, figures/figure3]
    rule: equivalence
    params:
      {method: "bagofp:delta=20:beta=32", rivals: ["bagofp:delta=20:beta=1"], datasets: [glass, ionosphere]}
    rests_on: the forest
    earlier_verdict: reproduced
