"""Where the workflow keeps its files, relative to the working directory."""

RAW = "data/raw/{dataset}"
WHEELS = "data/raw/.wheels"
LOCK = "results/.lock"
ATTEMPT = "results/downloads/{dataset}.json"

# A key is a readable name and a hash of all that the file depends on.
COMPILED = "results/cache/compiled/{key}"
TABLE = "results/cache/tables/{dataset}/{key}.csv"
SPLITS = "results/cache/splits/{dataset}/{key}.json"
PARTITIONS = "results/cache/partitions/{dataset}/{key}.json"
SELECTION = "results/cache/selections/{dataset}/{key}.json"
EVALUATION = "results/cache/evaluations/{dataset}/{key}.json"
ORDER = "results/cache/orders/{study}/{name}/{key}.json"

SCORES = "results/{study}/scores.csv"
SUMMARY = "results/{study}/study.json"
TESTS = "results/{study}/tests.csv"
REPORT_TABLE = [f"results/{{study}}/tables/{{name}}.{suffix}" for suffix in ("csv", "md", "tex")]
REPORT_FIGURE = [f"results/{{study}}/figures/{{name}}.{suffix}" for suffix in ("png", "pdf")]
