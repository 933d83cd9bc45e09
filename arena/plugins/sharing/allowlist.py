"""What a bot may use in play besides its own code, by its effect (see effects.py).

To allow a function, add it under the effect that covers all that it can do to its arguments and
all that its result can hold of them.
"""

from arena.plugins.sharing import reasons
from arena.plugins.sharing.things import PLAIN, Library, Value, one


def _by_effect(prefix: str, **names: str) -> dict[str, str]:
    return {prefix + name: effect for effect, text in names.items() for name in text.split()}


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ARRAY_READERS = """all any argmax argmin argpartition argsort clip cumprod cumsum dot max mean min
    nonzero prod repeat round searchsorted std sum take trace var"""
_ARRAY_VIEWS = "diagonal ravel reshape squeeze swapaxes transpose"

FUNCTIONS = {
    **_by_effect(
        "builtins.",
        plain="""abs all any ascii bin bool bytes callable chr complex divmod float format hasattr
            hash hex id int isinstance issubclass len oct ord pow print range repr round str
            str.maketrans int.from_bytes""",
        fresh="bytearray object",
        collect="list reversed set sorted",
        freeze="frozenset tuple",
        pick="max min next",
        total="sum",
        zip="zip",
        enumerate="enumerate",
        mapping="dict",
        fromkeys="dict.fromkeys",
        map="map",
        filter="filter iter",
        special="getattr setattr delattr type super vars object.__setattr__",
    ),
    **_by_effect(
        "itertools.",
        collect="chain compress cycle islice count",
        flatten="chain.from_iterable",
        hold="repeat",
        group="""batched combinations combinations_with_replacement pairwise permutations
            product tee""",
        zip="zip_longest",
        filter="dropwhile filterfalse takewhile",
        fold="accumulate groupby starmap",
    ),
    **_by_effect(
        "collections.",
        collect="deque",
        mapping="Counter OrderedDict",
        fromkeys="OrderedDict.fromkeys",
        defaultdict="defaultdict",
        plain="abc.*",
    ),
    **_by_effect(
        "heapq.",
        collect="merge nlargest nsmallest",
        take="heapify heappop",
        put="heappush heappushpop heapreplace",
    ),
    **_by_effect(
        "bisect.", plain="bisect bisect_left bisect_right", put="insort insort_left insort_right"
    ),
    **_by_effect(
        "operator.",
        plain="contains countOf eq ge gt index indexOf is_ is_not le lt ne not_ truth",
        combine="abs add and_ concat floordiv matmul mod mul neg or_ pow sub truediv xor",
        getitem="getitem",
        special="attrgetter itemgetter",
    ),
    **_by_effect(
        "functools.", fold="reduce", wrap="cache cmp_to_key lru_cache", special="partial wraps"
    ),
    **_by_effect("copy.", copy="copy", deepcopy="deepcopy"),
    **_by_effect("dataclasses.", replace="replace", deepcopy="asdict astuple"),
    **_by_effect("json.", plain="dumps JSONDecodeError", fresh="loads"),
    **_by_effect(
        "re.",
        plain="compile escape fullmatch match search error",
        fresh="findall finditer split",
        fold="sub subn",
    ),
    **_by_effect("statistics.", pick="median_high median_low mode", collect="multimode quantiles"),
    **_by_effect("random.", fresh="Random"),
    **_by_effect("typing.", last="cast"),
    **_by_effect("types.", hold="SimpleNamespace"),
    **_by_effect("queue.", fresh="LifoQueue PriorityQueue Queue SimpleQueue", plain="Empty"),
    **_by_effect("logging.", log="critical debug error exception info log warning getLogger"),
    **_by_effect(
        "",
        plain="""math.* cmath.* statistics.* typing.* numbers.* fractions.Fraction decimal.Decimal
            datetime.timedelta string.capwords textwrap.* pprint.pprint pprint.pformat
            sys.stdout.write sys.stdout.flush sys.stderr.write sys.stderr.flush
            traceback.print_exc traceback.format_exc contextlib.suppress os.path.join
            hashlib.md5 hashlib.sha1 hashlib.sha256 zlib.crc32""",
        collect="array.array",
    ),
    **_by_effect(
        "arena.",
        plain="""Action ArenaError Bot Card DurakView Game MatrixView Outcome State View WarView
            Outcome.from_scores Bot.__init__ Bot.finish""",
        rules="solve load_game",
    ),
    **_by_effect(
        "numpy.",
        array=f"""{_ARRAY_READERS} abs absolute add allclose amax amin append arange arctan arctan2
            argwhere around array array_equal average bincount ceil column_stack concatenate
            convolve copy corrcoef cos count_nonzero cov cross delete diff digitize divide divmod
            dstack empty empty_like equal exp exp2 expm1 eye flatnonzero floor full full_like
            histogram hstack identity inner insert interp intersect1d isclose isfinite isin isinf
            isnan kron lexsort linspace log log10 log1p log2 logaddexp logical_and logical_not
            logical_or matmul maximum median minimum mod multiply nan_to_num nanargmax nanargmin
            nanmax nanmean nanmin nansum ndenumerate ndim ndindex ones ones_like outer packbits pad
            partition percentile polyfit polyval power ptp quantile roll setdiff1d shape sign sin
            size sort sqrt square stack subtract take_along_axis tan tanh tensordot tile tril triu
            union1d unique unpackbits unravel_index vstack where zeros zeros_like
            linalg.det linalg.eig linalg.inv linalg.lstsq linalg.matrix_power linalg.norm
            linalg.pinv linalg.solve linalg.LinAlgError""",
        view=f"""{_ARRAY_VIEWS} array_split asarray ascontiguousarray atleast_1d atleast_2d
            broadcast_to diag einsum expand_dims flip fliplr flipud moveaxis rot90 split
            bool bool_ double float16 float32 float64 int8 int16 int32 int64 int_ intp uint8 uint16
            uint32 uint64""",
        take="add.at copyto fill_diagonal place put putmask",
        plain="dtype errstate finfo floating iinfo integer ndarray number",
        fresh="random.default_rng random.Generator random.PCG64 random.RandomState",
    ),
}

CONSTANTS = _words(
    """math.e math.inf math.nan math.pi math.tau numpy.e numpy.inf numpy.nan numpy.newaxis numpy.pi
    string.ascii_letters string.ascii_lowercase string.ascii_uppercase string.digits
    string.hexdigits string.printable string.punctuation string.whitespace sys.maxsize
    sys.float_info sys.version_info re.A re.ASCII re.DOTALL re.I re.IGNORECASE re.M re.MULTILINE
    re.S re.VERBOSE re.X arena.__version__"""
)

METHODS = _by_effect(
    "",
    plain="""__contains__ __len__ as_integer_ratio beats bit_count bit_length capitalize casefold
        center count decode endswith find format index is_integer isalnum isalpha isdigit
        isdisjoint islower isnumeric isspace issubset issuperset isupper item join ljust lower
        lstrip removeprefix removesuffix replace rfind rjust rstrip startswith strip title tobytes
        total translate upper zfill""",
    fresh="split splitlines tolist",
    array=f"{_ARRAY_READERS} astype flatten",
    view=_ARRAY_VIEWS,
    collect="__iter__ difference elements intersection keys symmetric_difference union",
    values="values",
    items="items most_common",
    lookup="__getitem__ get",
    copy="copy",
    replace="_replace",
    take="""__delitem__ apply clear difference_update discard fill intersection_update move_to_end
        popleft remove resize reverse rotate sort subtract""",
    pop="pop popitem",
    put="__setitem__ add append appendleft insert put put_nowait setdefault",
    extend="__init__ extend extendleft symmetric_difference_update update",
)
"""By name alone, whatever the object. The object counts as the first argument."""

DRAWS = _by_effect(
    "",
    plain="""betavariate binomialvariate expovariate gammavariate gauss getrandbits lognormvariate
        normalvariate paretovariate randbytes randint random randrange triangular uniform
        vonmisesvariate weibullvariate""",
    array="""beta binomial dirichlet exponential gamma geometric integers multinomial normal
        permutation poisson rand randn random_sample standard_normal""",
    choice="choice",
    sample="choices sample",
    take="shuffle",
)
"""A random generator's methods. The generator does not count as an argument."""

OUT_AT = {"clip": 3, "dot": 2, "outer": 2, "round": 2, "around": 2, "take": 3, "concatenate": 2}
OUT_AT |= dict.fromkeys(_words("all any argmax argmin max min amax amin median stack"), 2)
OUT_AT |= dict.fromkeys(_words("cumprod cumsum mean prod std sum var"), 3)
"""Where a numpy function takes, by position, an array to write to. A ufunc says so itself."""

GLOBAL_GENERATORS = ("random", "numpy.random")
ARRAY_FACTS = _words("dtype itemsize nbytes ndim shape size")
SAFE_DUNDERS = _words("__class__ __doc__ __init__ __name__ __qualname__ __post_init__")
FRAME_ATTRIBUTES = _words("cr_frame gi_frame tb_frame")

IMMUTABLE_CLASSES = _words(
    """builtins.bytes builtins.complex builtins.ellipsis builtins.float builtins.int builtins.range
    builtins.str builtins.NotImplementedType decimal.Decimal datetime.timedelta fractions.Fraction
    numpy.bool numpy.bool_ numpy.dtype numpy.number re.Pattern types.GenericAlias types.UnionType
    typing._Final arena.View arena.Outcome arena.Limits"""
)
"""Their subclasses count too, unless the bot wrote them."""

BASES = _words(
    """builtins.object builtins.dict builtins.list builtins.set builtins.frozenset builtins.tuple
    builtins.str builtins.int builtins.float collections.Counter collections.OrderedDict
    collections.defaultdict collections.deque abc.ABC typing.Generic typing.Protocol enum.Enum
    enum.Flag enum.IntEnum enum.IntFlag enum.ReprEnum enum.StrEnum arena.Bot"""
)
"""What the bot's classes may extend, besides exceptions and each other."""

_CLOCKS = _words("time datetime timeit signal sched cProfile resource os.times")
_RESOURCES = _words(
    """builtins.open io os pathlib shutil glob tempfile shelve dbm sqlite3 mmap gzip zipfile
    threading thread asyncio concurrent multiprocessing subprocess socket json.dump json.load
    pickle.dump pickle.load numpy.load numpy.loadtxt numpy.save numpy.savetxt numpy.savez"""
)
_PROCESS_STATE = _words("logging os.environ os.putenv sys.path sys.modules sys.setrecursionlimit")
_WAYS_IN = {name.rsplit(".", cut)[0] for name in (*FUNCTIONS, *CONSTANTS) for cut in (1, 2)}
_BUILTIN_CLASSES = _words("dict list set frozenset tuple str int float object")


def effect_of(name: str) -> str | None:
    module, _, last = name.rpartition(".")
    if module in GLOBAL_GENERATORS and last in DRAWS:
        return "draw"
    if module.removeprefix("builtins.") in _BUILTIN_CLASSES and name not in FUNCTIONS:
        return "unbound" if last in METHODS else None
    return FUNCTIONS.get(name) or FUNCTIONS.get(f"{module}.*")


def named(name: str) -> Value:
    """What a dotted name outside the bot stands for: a `Reason`, unless it is allowed."""
    if name in CONSTANTS:
        return PLAIN
    if effect_of(name) or name in _WAYS_IN:
        return one(Library(name))
    return one(objection(name))


def objection(name: str) -> reasons.Reason:
    parts = name.split(".")
    starts = {".".join(parts[:length]) for length in range(1, len(parts) + 1)}
    shown = name.removeprefix("builtins.").replace("PosixPath", "Path")
    if parts[-1] in ("seed", "getstate", "setstate", "get_state", "set_state"):
        return reasons.reseeds(shown)
    if starts & _PROCESS_STATE:
        return reasons.process_setting(shown)
    if starts & _CLOCKS:
        return reasons.clock(shown)
    return reasons.resource(shown) if starts & _RESOURCES else reasons.unknown(shown)
