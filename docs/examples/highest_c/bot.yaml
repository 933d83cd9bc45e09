# Build it first: cc -O2 -o bot bot.c
command: ./bot
