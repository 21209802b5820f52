"""Where the workflow keeps its files, relative to the working directory."""

LOCK = "results/.lock"
STARTED = "results/.started"
ATTEMPT = "results/downloads/{dataset}.json"

# A key is a readable name and a hash of all that the file depends on.
COMPILED = "results/cache/compiled/{key}"
TABLE = "results/cache/tables/{dataset}/{key}.csv"
SPLITS = "results/cache/splits/{dataset}/{key}.json"
PARTITIONS = "results/cache/partitions/{dataset}/{key}.json"
SELECTION = "results/cache/selections/{dataset}/{key}.json"
EVALUATION = "results/cache/evaluations/{dataset}/{key}.json"
# A batch is one job for several of those files, and its output says which of them failed.
FUZZY_BATCH = "results/cache/batches/fuzzify/{dataset}/{key}.json"
CRISP_BATCH = "results/cache/batches/discretize/{dataset}/{key}.json"
SELECTION_BATCH = "results/cache/batches/select/{dataset}/{key}.json"
EVALUATION_BATCH = "results/cache/batches/evaluate/{dataset}/{key}.json"
ORDER = "results/cache/orders/{study}/{name}/{key}.json"
CAPTION = "results/cache/captions/{study}/{name}.rst"

SCORES = "results/{study}/scores.csv"
SUMMARY = "results/{study}/study.json"
TESTS = "results/{study}/tests.csv"
REPORT_TABLE = [f"results/{{study}}/tables/{{name}}.{suffix}" for suffix in ("csv", "md", "tex")]
REPORT_FIGURE = [f"results/{{study}}/figures/{{name}}.{suffix}" for suffix in ("png", "pdf")]

CLAIMS = "results/claims.csv"
REPORT = "results/report.html"
SHORT_REPORT = "results/README.md"
