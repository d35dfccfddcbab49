import sys

import pytest

from tfenv.catalog import import_names


@pytest.mark.parametrize(
    ("module", "package"),
    [
        ("pyDOE", "pydoe"),
        ("pyDOE2.doe_lhs", "pydoe2"),
        ("fancyimpute", "fancyimpute"),
        ("noisereduce", "noisereduce"),
        ("cellpose.models", "cellpose"),
        ("sklearn_extra.cluster", "scikit-learn-extra"),
        ("nacl", "pynacl"),
    ],
)
def test_a_lesser_known_import_has_a_provider_but_does_not_outrank_a_folder(module, package):
    assert import_names.providers(module) == (package,)
    assert not import_names.is_well_known(module)
    assert package not in import_names.known_packages()


OWN_NAMES = """
utils util config models model data common nets lib ops layers losses datasets dataset evaluate train helpers settings
data_loader dataloader data_utils plot_utils input_data preprocessing tokenization modeling hparams focal_loss
resnet unet densenet vgg16 yolov3 bert seq2seq word2vec transformer attention maml ddpg
object_detection slim official caffe yellowfin tensorflow_examples tensorflow_docs google azure cv
"""


@pytest.mark.parametrize("module", OWN_NAMES.split())
def test_a_name_that_is_more_likely_somebodys_own_code_has_no_provider(module):
    assert import_names.providers(module) == ()


def test_pythons_own_modules_and_tensorflow_have_no_provider():
    assert not [module for module in (*sys.stdlib_module_names, "tensorflow") if import_names.providers(module)]


def test_the_small_table_wins_over_a_package_with_the_modules_name():
    assert import_names.providers("slugify") == ("python-slugify",)
