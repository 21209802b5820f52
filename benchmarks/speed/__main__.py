from benchmarks.command import run
from benchmarks.speed.bins import bins
from benchmarks.speed.encoder import encoder
from benchmarks.speed.estimators import compiling, growth, large, limits
from benchmarks.speed.forest import forest
from benchmarks.speed.peers import peers
from benchmarks.speed.readable import readable
from benchmarks.speed.work import work

run("speed", peers, bins, forest, growth, large, readable, encoder, limits, compiling, work)
