"""A config of version 0.1.0 may name methods and tables that the readings have replaced."""

from project import NO_READINGS, ROOT, config, nested, only

from softcut.study.config.checks import load_config
from softcut.study.jobs.settings import Jobs


def test_the_methods_of_other_readings_keep_their_settings():
    block = {"methods": ["forda_literal_sum_svm", "bagofp_sqrt_usable"]}
    study = {"datasets": ["iris"], "plan": "cv3x5", "blocks": {"old": block}}
    change = nested("methods.forda_literal_sum_svm.params.forda.lsc", 4)
    content = config(NO_READINGS, {"studies": only() | {"mine": study}}, change)
    forda, bagofp = Jobs(load_config(content), ROOT).trials["mine"]
    wanted = {"search": "literal", "start": "half", "objective": "sum", "lsc": 4}
    assert wanted.items() <= forda.stages["partitioner"].params.items()
    assert bagofp.stages["model"].params["max_features"] == "sqrt_usable"


def test_a_replaced_table_is_left_out_and_nothing_is_added_unasked():
    table = {"path": "softcut.study.xu2020.evidence.tests", "params": {"models": ["svm"]}}
    old = config(nested("studies.xu2020.tables.tests_svm", table))
    assert load_config(old) == load_config(config())
    assert "forda_literal_svm" not in load_config(config()).methods
