import numpy
import pytest
from scipy import sparse
from sklearn.tree import DecisionTreeClassifier

from scripts.reproduce.bagging import QuickBagging, Splits, grow, state_of
from spacy_argmine.models.papers.learners import Bagging


def sample(seed):
    random = numpy.random.default_rng(seed)
    X = random.poisson(0.4, (300, 12)).astype("float32")
    y = (X[:, 0] - X[:, 1] + random.normal(0, 0.7, 300) > 0.5).astype(int)
    return random, X, y


@pytest.mark.parametrize("seed", range(5))
def test_a_tree_starts_and_ends_as_scikit_learns_does(seed):
    random, X, y = sample(seed)
    weights = random.integers(0, 4, len(y))
    ours = grow(Splits(sparse.csr_matrix(X)), y, weights, random)
    theirs = DecisionTreeClassifier(random_state=0).fit(X, y, sample_weight=weights)
    tree = theirs.tree_
    # Deeper down, equally good splits are common, and each breaks the tie by chance.
    top = [0, tree.children_left[0], tree.children_right[0]]
    for node, i in zip((ours[i] for i in (0, *ours[0].children)), top):
        assert (node.feature, node.threshold) == (tree.feature[i], tree.threshold[i])
        assert node.share == pytest.approx(tree.value[i, 0, 1])
    seen = X[weights > 0]
    found = Bagging(state_of([ours])).probabilities(seen)
    assert found == pytest.approx(theirs.predict_proba(seen))


def test_a_bag_scores_new_rows_as_scikit_learns_does():
    _, X, y = sample(0)
    train = sparse.csr_matrix(X[:200]), y[:200], {"n_estimators": 150}, 0
    ours, theirs = (
        Bagging(learner.fit(*train)).probabilities(X[200:])
        for learner in (QuickBagging, Bagging)
    )
    assert abs(ours - theirs).mean() < 0.04
