"""The registered data sets: where their files come from, and what has been published of them."""

from dataclasses import dataclass, field

GITHUB = "https://raw.githubusercontent.com"
MCCLK = f"{GITHUB}/CCIIPLab/MCCLK/4b0d2843b73adbe816a7a5bb1788b4f4bcd777f4/data"
KGCN = f"{GITHUB}/hwwang55/KGCN/2363ca2ddc66a79860629b2e0ec6ad23c57697c8/data"
RECBOLE = f"{GITHUB}/RUCAIBox/RecBole/7b02be5ec80a88310f2d04a27a82adfcbb5dc211/recbole"
KGGLM = f"{GITHUB}/mirkomarras/kgglm/c38fa65de3df855157fa61a710b36e8b1e43768c/data"
KGAT = (
    f"{GITHUB}/xiangwang1223/knowledge_graph_attention_network/"
    "c03737be46ac26a0b5431efe149828e982ffbbfb/Data"
)
LIGHTKG = f"{GITHUB}/1371149/LightKG/4776f9aadfb3dfd3296665e4d6c9135baa02b6a2/dataset"
CIKGREC = f"{GITHUB}/laowangzi/CIKGRec/4cd310f605e8857883a508170e6753dcb05c4e98/data"
HIN = (
    f"{GITHUB}/librahu/HIN-Datasets-for-Recommendation-and-Network-Embedding/"
    "cc05c484b628b08237f0a876fcebf99d736ccbea"
)
COUNTS = ("users", "items", "positives", "entities", "relations", "triples")


@dataclass(frozen=True)
class Source:
    files: dict[str, str]
    """For each address, the file's SHA-256, or its git blob id where only that is known."""
    terms: str
    published: dict[str, int] = field(default_factory=dict)
    """Counts from the papers, restated as positives only and with the items among the entities."""
    min_rating: float | None = None
    linked_only: bool | None = None
    split: str = "auto"


def _counts(*values: int) -> dict[str, int]:
    return dict(zip(COUNTS, values, strict=True))


_MOVIELENS = "MovieLens (Harper and Konstan, 2015): research use with citation; no redistribution."
_LASTFM = "Last.FM (HetRec 2011), graph by Wang et al. (WWW 2019): non-commercial use."
_KGAT = "Wang et al. (KGAT), KDD 2019: research use with citation; no redistribution."

SOURCES = {
    "book": Source(
        {
            f"{MCCLK}/book/ratings_final.npy": (
                "sha256:d223b814c1a2c313eb030767d8b828ffad6f6341111b1911e485e008885071ba"
            ),
            f"{MCCLK}/book/kg_final.txt": (
                "sha256:60a4a2c2e6f101fbbd5763c72be3ed4f565498e7f6c8660eb19fe598dc7158b2"
            ),
        },
        "Book-Crossing (Ziegler et al., WWW 2005), graph by Wang et al. (CIKM 2018): "
        "research use with acknowledgement.",
        _counts(17_860, 14_967, 69_873, 77_903, 25, 151_500),
    ),
    "movie": Source(
        {
            "https://files.grouplens.org/datasets/movielens/ml-20m.zip": (
                "sha256:96f243c338a8665f6bcc89c53edf6ee39162a846940de6b7c8c48aeada765ff3"
            ),
            f"{KGCN}/movie/kg.txt": "blob:55b4f9106fd7cb5cf9ab146fb68a0c9ad028ea81",
            f"{KGCN}/movie/item_index2entity_id.txt": (
                "blob:f3341ed50927226dc3af5d34965570540d6d525c"
            ),
        },
        _MOVIELENS,
        _counts(138_159, 16_954, 6_750_811, 102_569, 32, 499_474),
    ),
    "yelp2018": Source(
        {
            f"{KGAT}/yelp2018/train.txt": "blob:c834b6e61cbb6a716b039367f3ddd711ca3a2483",
            f"{KGAT}/yelp2018/test.txt": "blob:c6564bd93b5ecf6836b4fc5cf5508fc367b91b76",
            f"{KGAT}/yelp2018/kg_final.txt.zip": "blob:9a11bad2806d43f613787f000d8d826f3bc91767",
        },
        _KGAT,
        _counts(45_919, 45_538, 1_185_068, 136_499, 42, 1_853_704),
        split="random",
    ),
    "music": Source(
        {
            f"{KGCN}/music/user_artists.dat": (
                "sha256:254272fa721c3935e8be286d28c051b206844307128698ab4eaa41d483379416"
            ),
            f"{KGCN}/music/kg.txt": (
                "sha256:f62bbc8f717c9f68e66dff6faeaa71025092acc11a0f1b4878b953eb05f946a9"
            ),
            f"{KGCN}/music/item_index2entity_id.txt": (
                "sha256:f9693bdde538f755d09b9931b0be662a98965e538658a00c2050912c0adf487b"
            ),
        },
        _LASTFM,
        _counts(1_872, 3_846, 21_173, 9_366, 60, 15_518),
    ),
    "ml-100k": Source(
        {
            f"{RECBOLE}/dataset_example/ml-100k/ml-100k.inter": (
                "sha256:4edb74e2a81178c2ba9ff381495f754f996c4aea351b1272ca36b43da0935eff"
            ),
            f"{RECBOLE}/dataset_example/ml-100k/ml-100k.kg": (
                "sha256:200a0636fa07c218119a42e5bac7aa3e26e3665a6f919c1b22909bd412b14779"
            ),
            f"{RECBOLE}/dataset_example/ml-100k/ml-100k.link": (
                "sha256:524dca2c3d62619688ab99b3ec53ea2acb9b64d38eafec3e02bdd0dc6bb7d948"
            ),
        },
        _MOVIELENS,
        min_rating=4,
        linked_only=True,
    ),
    "ml-1m": Source(
        {
            f"{KGGLM}/ml1m/preprocessed/kg_final.txt": (
                "sha256:c370dd9e84fb5c8b85ba5877bcdacc524442cb60a6f1ea10f0e9e86748c3a098"
            ),
            f"{KGGLM}/ml1m/preprocessed/mapping/train.txt.gz": (
                "sha256:63ed42ae02618250d683ef9ba260905dc37b20076d50d1ba723bae5d7c9916af"
            ),
            f"{KGGLM}/ml1m/preprocessed/mapping/valid.txt.gz": (
                "sha256:2cc5654300dc40501055c3d0aabd18d6127a1cb1f534a61d13e6fcef4bd30e9c"
            ),
            f"{KGGLM}/ml1m/preprocessed/mapping/test.txt.gz": (
                "sha256:bf6acfa63f8e0a6b26763f5eb0e7d632266f9187d99ea1961dc170884de6d324"
            ),
        },
        _MOVIELENS,
    ),
    "lastfm": Source(
        {
            f"{LIGHTKG}/lastfm/lastfm.train.inter": (
                "sha256:4a7e1c6d93a381d9c8f68046bb13d1e6ed29524e91cc886e20756de4574b4f9f"
            ),
            f"{LIGHTKG}/lastfm/lastfm.valid.inter": (
                "sha256:e5f809fc58763d2cd0d3f815e2fb2f6fae7540602819f7623044d595bebd0e77"
            ),
            f"{LIGHTKG}/lastfm/lastfm.test.inter": (
                "sha256:4a51069b1769e7419799ce5f7bb984433a4a97aa9d7879815774190ab781b0cf"
            ),
            f"{LIGHTKG}/lastfm/lastfm.kg": (
                "sha256:bd5d4163cbf3358b1c46e33a503a2ac1773ae353b4e8af0fb19dbaada93fb4cf"
            ),
            f"{LIGHTKG}/lastfm/lastfm.link": (
                "sha256:c5c654ea036cc6b397784e31e271186942fe21f47cc1317c15218c6d86b58b37"
            ),
        },
        _LASTFM,
        _counts(1_872, 3_846, 21_173, 9_366, 60, 15_518),
        min_rating=1,
    ),
    "dbbook": Source(
        {
            f"{CIKGREC}/dbbook2014/train.txt": (
                "sha256:b0f05abb83ae5d0191dc150e345b9e6e2b0b312804fc30a267865f89b96432da"
            ),
            f"{CIKGREC}/dbbook2014/test.txt": (
                "sha256:367246e3d57d14eb75b8a785c84bbb6b483052bf4ba093063777ddaa8faa93ca"
            ),
            f"{CIKGREC}/dbbook2014/kg_final.txt": (
                "sha256:66d939630bf4ccd634fde0107ec9a139daac00d1216c06d25e1b36517b2d2881"
            ),
        },
        "DBbook (ESWC 2014 Linked Open Data challenge), from CIKGRec, which states no terms.",
    ),
    "yelp-hin": Source(
        {
            f"{HIN}/Yelp/user_business.dat": (
                "sha256:d57853e95c3f49f0060f31ee9365ab3fffe1010999c76863c3cd9628b91e994d"
            ),
            f"{HIN}/Yelp/business_category.dat": (
                "sha256:d3c1499e406c0a842b3c08c478ffe7bf26a8758b630e0b056d0f4bcf18c01a5b"
            ),
            f"{HIN}/Yelp/business_city.dat": (
                "sha256:09c009dfa16709aff52de4831b9cb30f45a16dcfce1db06858d54af6ef5f7d1e"
            ),
        },
        "Yelp, from the HIN collection, which states no terms.",
        min_rating=1,
    ),
    "amazon-book": Source(
        {
            f"{KGAT}/amazon-book/train.txt": "blob:af17875a232fbcf27f08270c77fecefe9e4d9806",
            f"{KGAT}/amazon-book/test.txt": "blob:2b34f222772f224522740242b09ae2e48b395410",
            f"{KGAT}/amazon-book/kg_final.txt.zip": (
                "blob:7eedb0ed50a9bae8a89ef2193b3a9fb1bf9ed03e"
            ),
        },
        _KGAT,
        _counts(70_679, 24_915, 846_434, 113_487, 39, 2_557_746),
    ),
}
NAMES = ("demo", *SOURCES)
