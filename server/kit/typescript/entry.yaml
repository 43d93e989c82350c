build: npm install --prefer-offline --no-audit --no-fund && npm run build # before every run
run: node dist/bot.js
files: [src]
