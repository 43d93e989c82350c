build: cargo build --release --target-dir target # before every run; the first takes a few minutes
build_time: 30m
run: target/release/bot
