# The benchmark with every partition and selector before every learner, on all 39 datasets, with
# 5 folds and 3 repeats. It takes many CPU hours; docs/ranking.md shows how to use a cluster.
#     snakemake --cores 8 benchmark --configfile examples/whole_grid.yaml
studies:
  benchmark:
    datasets:
      [adenocarcinoma, adult, appendicitis, australian, automobile, bands, breast_cancer_wisconsin,
       ecoli, flags, german, glass, haberman, heart_statlog, hepatitis, hypothyroid, ionosphere,
       iris, libras, new_thyroid, optdigits, page_blocks, pc1, penbased, phoneme, pima, prostate,
       saheart, satimage, segment, sonar, spambase, spectf, srbct, texture, vehicle, vowel, wdbc,
       wine, yeast]
    subset: null
    overrides:
      adult: {replace: {svm: linear_svm}}
      hypothyroid: {plan: null}
      page_blocks: {plan: null}
      phoneme: {plan: null}
      segment: {plan: null}
    blocks:
      partitions:
        grid:
          models: &learners [naive_bayes, knn, logistic, c45, svm, tree, forest]
      selection:
        grid:
          partitioners: [none, fcm_neighbours]
          selectors: [selector, bhatt_selector, f_test, mutual_information]
          models: *learners
