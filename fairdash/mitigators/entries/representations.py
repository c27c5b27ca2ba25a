"""The methods that learn a code for each person, and decide from it."""

from functools import partial

from fairdash.mitigators.entry import Entry, Slot
from fairdash.models.settings import Setting

_PARITY = ("statistical_parity",)
_PROTECT = Setting("protect", "Columns to protect (all, if empty)", (), columns="sensitive")

_coded = partial(Entry, stage="in", slot=Slot.TRAINING, cost=5)
_adversarial = partial(_coded, family="Adversarial learning", own_model="a small neural network")
_ON_AUTOENCODER = "logistic regression on an autoencoder's code"
_disentangled = partial(_coded, family="Disentangled representations", own_model=_ON_AUTOENCODER)
_contrastive = partial(
    _coded, family="Contrastive learning", own_model="logistic regression on a learnt code"
)

ENTRIES = (
    _adversarial(
        key="censored_representation",
        name="Censored representation",
        summary="Sums up each person in a few numbers that predict the outcome, while a second "
        "model fails to read the group from them.",
        source="Edwards and Storkey 2015",
        path="representations.censored:CensoredRepresentation",
        notions=_PARITY,
        strength=0.75,
        departs="The encoder does not read the sensitive columns, and the decoder is told the "
        "group. The adversary counts all groups alike.",
    ),
    _adversarial(
        key="laftr",
        name="LAFTR",
        summary="Learns a summary of each person on which any later model has a small gap, by "
        "playing against a model that seeks the largest one.",
        source="Madras, Creager, Pitassi and Zemel 2018",
        path="representations.laftr:Laftr",
        notions=(*_PARITY, "equal_opportunity", "predictive_equality", "equalized_odds"),
        strength=0.7,
        departs="The encoder does not read the sensitive columns. The label's loss is "
        "cross-entropy, and the adversary pays for certainty.",
    ),
    _adversarial(
        key="compositional_filters",
        name="Compositional filters",
        summary="Learns one filter for each sensitive column, so that you can switch which "
        "columns are hidden without training again.",
        source="Bose and Hamilton 2019",
        path="representations.compositional:CompositionalFilters",
        notions=_PARITY,
        settings=(_PROTECT,),
        strength=0.75,
        departs="Filters a row of a table, not a node of a graph. The filters in use are drawn "
        "for each row, and noise takes the place of batch normalisation.",
    ),
    _disentangled(
        key="ffvae",
        name="Flexibly fair autoencoder",
        summary="Sorts what the data says into one part for each sensitive column and a rest, "
        "then decides without the parts that you choose to protect.",
        source="Creager et al. 2019 (FFVAE)",
        path="representations.ffvae:FlexiblyFairVAE",
        notions=_PARITY,
        settings=(_PROTECT,),
        strength=0.4,
        departs="A sensitive column may have many values. The decoder is linear, and does not "
        "shape the sensitive parts. These are kept apart from the rest, but not from each other.",
    ),
    _disentangled(
        key="disentangled",
        name="Disentangled factors",
        summary="Reduces each person to a few independent factors, never seeing the group, and "
        "decides from those.",
        source="Locatello et al. 2019",
        path="representations.disentangled:Disentangled",
        strength=0.3,
        needs_group_to_train=False,
        departs="One β-VAE with a linear decoder, on a table. The source compares many on images, "
        "and reports a correlation with fairness, not a guarantee.",
    ),
    _disentangled(
        key="intersected",
        name="Three-part autoencoder",
        summary="Separates what bears on the outcome, on the group and on both, and removes the "
        "group from the shared part before deciding.",
        source="Park, Hwang, Kim and Byun 2021",
        path="representations.intersected:Intersected",
        notions=_PARITY,
        strength=0.8,
        departs="The filter on the shared part is trained with the autoencoder, not after it, and "
        "one adversary reads both deciding parts. There is no total-correlation term.",
    ),
    _contrastive(
        key="contrastive_filter",
        name="Contrastive filter",
        summary="Learns to describe a person and their copy with another sensitive value alike.",
        source="Cheng, Hao, Yuan, Si and Carin 2021 (FairFil)",
        path="representations.contrastive:ContrastiveFilter",
        departs="The source filters sentence embeddings. Here a linear filter reads an embedding "
        "that learns to rebuild the row and predict the label, and likeness is a cosine.",
    ),
    _contrastive(
        key="conditional_contrastive",
        name="Conditional contrastive",
        summary="Learns to tell each person only from others in their group, so that nothing "
        "rewards recording the group.",
        source="Tsai et al. 2021",
        path="representations.contrastive:ConditionalContrastive",
        notions=_PARITY,
        departs="A row's two views resample 30% of its columns. Below full strength, other "
        "groups' rows still count in part.",
    ),
)
