secrets: [BENCH_SECRET]
