import pytest

from deskbell_analysis.errors import AnalysisError
from deskbell_analysis.training.recipe import load_recipe

THESIS = 'heads = "thesis"'


def stage(name, *lines, data='kind = "bioes"'):
    usual = 'base = "b"', "epochs = 1", "batch_tokens = 9", "rate = 0.1", "head_rate = 0.1"
    own = f'name = "{name}"', f'data = [{{ {data}, files = ["f"] }}]'
    return "\n".join(["[[stages]]", *own, *usual, *lines, ""])


@pytest.mark.parametrize(
    ("recipe", "fault"),
    [
        (stage("a") + stage("a"), "wrong: stage a comes twice"),
        (stage("a", 'teacher = "b"') + stage("b"), "wrong: stage a builds on one that does not"),
        (stage("a", THESIS) + stage("b", 'start_from = "a"'), "stage b starts from one that has"),
        (stage("a", THESIS) + stage("b", 'teacher = "a"'), "stage b needs a teacher that has"),
        (stage("a", THESIS, data='kind = "topics"'), "learns only from bioes"),
        (stage("a", data='kind = "aspects", augment = "typos"'), "stage a augments"),
        (stage("a", "epoch = 2"), "wrong at stages.0.epoch: "),
    ],
)
def test_a_recipe_that_cannot_run_is_refused_before_any_training(tmp_path, recipe, fault):
    (tmp_path / "mine.toml").write_text(recipe)
    with pytest.raises(AnalysisError, match=fault):
        load_recipe(str(tmp_path / "mine.toml"))
