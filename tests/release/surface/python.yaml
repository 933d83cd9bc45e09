"ArenaError is an Exception": true
"Bot requires": []
"Bot.act": "def (view)"
"Bot.compiled": "attribute"
"Bot.compiled =": false
"Bot.finish": "def (outcome)"
"Bot.prepare": "def (game)"
"Bot.tunable": "attribute"
"Card is a str": true
"Card()": "def (text)"
"Card.beats": "def (attack, trumps)"
"Card.rank": "attribute"
"Card.suit": "attribute"
"Game requires": ["start"]
"Game.all_actions": "def (seats=2)"
"Game.chance": "attribute"
"Game.chance =": false
"Game.constant_sum": "attribute"
"Game.constant_sum =": false
"Game.elimination": "attribute"
"Game.elimination =": false
"Game.hidden": "attribute"
"Game.hidden =": false
"Game.loops": "attribute"
"Game.loops =": false
"Game.max_moves": "attribute"
"Game.max_moves =": 10000
"Game.max_score": "attribute"
"Game.max_score =": 1
"Game.max_seats": "attribute"
"Game.max_seats =": 2
"Game.min_score": "attribute"
"Game.min_score =": -1
"Game.min_seats": "attribute"
"Game.min_seats =": 2
"Game.name": "attribute"
"Game.objective": "attribute"
"Game.objective =": "rating"
"Game.options": "attribute"
"Game.simultaneous": "attribute"
"Game.simultaneous =": false
"Game.start": "def (seats=2)"
"Game.version": "attribute"
"Game.version =": 1
"Outcome requires": []
"Outcome()": "def (scores, places, winner, rounds, reason)"
"Outcome.from_scores": "def (scores, rounds=1, reason='finished')"
"Outcome.places": "attribute"
"Outcome.reason": "attribute"
"Outcome.rounds": "attribute"
"Outcome.scores": "attribute"
"Outcome.winner": "attribute"
"State requires": ["apply", "key", "legal_actions", "movers", "outcome", "view"]
"State.apply": "def (*args)"
"State.chances": "def ()"
"State.copy": "def ()"
"State.key": "def ()"
"State.legal_actions": "def (seat)"
"State.movers": "def ()"
"State.outcome": "def ()"
"State.pieces": "def ()"
"State.seats_in": "def ()"
"State.standing": "def ()"
"State.view": "def (seat)"
"View requires": []
"View()": "def (seat, legal_actions)"
"View.encode": "def ()"
"View.legal_actions": "attribute"
"View.sample": "def (rng)"
"View.seat": "attribute"
"arena.Action": "value"
"arena.ArenaError": "class"
"arena.Bot": "class"
"arena.Card": "class"
"arena.DurakView": "class"
"arena.Game": "class"
"arena.MatrixView": "class"
"arena.Outcome": "class"
"arena.State": "class"
"arena.View": "class"
"arena.WarView": "class"
"arena.__version__": "value"
"arena.exploit": "def (bot, game, *, params=None, samples=None, trusted=False)"
"arena.load_bot": "def (name, game, *, seed=0, params=None)"
"arena.load_game": "def (name, /, **keywords)"
"arena.rl_env": "def (game, seats=None, *, bots=None, render_mode=None)"
"arena.run": "def (tournament, *, workers=None, trusted=False, fresh=False, cluster=None)"
"arena.solve": "def (game, method=None)"
"durak game.all_actions": "def (seats=2)"
"durak game.chance =": true
"durak game.constant_sum =": true
"durak game.elimination =": false
"durak game.hidden =": true
"durak game.loops =": false
"durak game.max_score =": 1
"durak game.max_seats =": 6
"durak game.min_score =": -1
"durak game.min_seats =": 2
"durak game.objective =": "rating"
"durak game.position": "def (hands, trumps, stock=(), attacker=0, known=())"
"durak game.simultaneous =": false
"durak game.start": "def (seats=2)"
"durak has a Game, a State and its View": true
"durak option deck =": 36
"durak option max_bouts =": 500
"durak option transfer =": false
"durak state.apply": "def (*args)"
"durak state.chances": "def ()"
"durak state.copy": "def ()"
"durak state.key": "def ()"
"durak state.legal_actions": "def (seat)"
"durak state.movers": "def ()"
"durak state.outcome": "def ()"
"durak state.pieces": "def ()"
"durak state.seats_in": "def ()"
"durak state.standing": "def ()"
"durak state.view": "def (seat)"
"durak view.attacker": "attribute"
"durak view.beats": "def (defence, attack)"
"durak view.bout": "attribute"
"durak view.defender": "attribute"
"durak view.defending": "attribute"
"durak view.discards": "attribute"
"durak view.encode": "def ()"
"durak view.hand": "attribute"
"durak view.hand_sizes": "attribute"
"durak view.known": "attribute"
"durak view.legal_actions": "attribute"
"durak view.limit": "attribute"
"durak view.open_card": "attribute"
"durak view.out_in": "attribute"
"durak view.phase": "attribute"
"durak view.playable": "attribute"
"durak view.recent": "attribute"
"durak view.sample": "def (rng)"
"durak view.seat": "attribute"
"durak view.shown": "attribute"
"durak view.solve": "def (nodes=50000, cache=None, prefer=())"
"durak view.solve() unpacks as": ["action", "value", "nodes"]
"durak view.solve().action": "attribute"
"durak view.solve().nodes": "attribute"
"durak view.solve().value": "attribute"
"durak view.stock": "attribute"
"durak view.table": "attribute"
"durak view.table_cards": "attribute"
"durak view.trumps": "attribute"
"durak view.turn": "attribute"
"durak view.unseen": "attribute"
"exploit().exploitability": "attribute"
"exploit().losses": "attribute"
"exploit().mistakes": "attribute"
"exploit().mistakes[0].best": "attribute"
"exploit().mistakes[0].cost": "attribute"
"exploit().mistakes[0].played": "attribute"
"exploit().mistakes[0].view": "attribute"
"exploit().samples": "attribute"
"load_bot().act": "def (view)"
"load_bot().compiled": "attribute"
"load_bot().finish": "def (outcome)"
"load_bot().game": "attribute"
"load_bot().prepare": "def (game)"
"load_bot().rng": "attribute"
"load_bot().tunable": "attribute"
"matrix game.all_actions": "def (seats=2)"
"matrix game.chance =": false
"matrix game.constant_sum =": false
"matrix game.elimination =": false
"matrix game.hidden =": false
"matrix game.loops =": false
"matrix game.max_score =": 10
"matrix game.max_seats =": 2
"matrix game.min_score =": -4
"matrix game.min_seats =": 2
"matrix game.objective =": "score"
"matrix game.rounds": "attribute"
"matrix game.simultaneous =": true
"matrix game.start": "def (seats=2)"
"matrix has a Game, a State and its View": true
"matrix option rounds =": 2
"matrix state.apply": "def (*args)"
"matrix state.chances": "def ()"
"matrix state.copy": "def ()"
"matrix state.key": "def ()"
"matrix state.legal_actions": "def (seat)"
"matrix state.movers": "def ()"
"matrix state.outcome": "def ()"
"matrix state.pieces": "def ()"
"matrix state.seats_in": "def ()"
"matrix state.standing": "def ()"
"matrix state.view": "def (seat)"
"matrix view.encode": "def ()"
"matrix view.last": "attribute"
"matrix view.legal_actions": "attribute"
"matrix view.round": "attribute"
"matrix view.sample": "def (rng)"
"matrix view.scores": "attribute"
"matrix view.seat": "attribute"
"micro_poker game.all_actions": "def (seats=2)"
"micro_poker game.chance =": true
"micro_poker game.constant_sum =": true
"micro_poker game.elimination =": false
"micro_poker game.hidden =": true
"micro_poker game.loops =": false
"micro_poker game.max_score =": 40
"micro_poker game.max_seats =": 2
"micro_poker game.min_score =": -40
"micro_poker game.min_seats =": 2
"micro_poker game.objective =": "score"
"micro_poker game.simultaneous =": false
"micro_poker game.start": "def (seats=2)"
"micro_poker has a Game, a State and its View": true
"micro_poker state.apply": "def (*args)"
"micro_poker state.chances": "def ()"
"micro_poker state.copy": "def ()"
"micro_poker state.key": "def ()"
"micro_poker state.legal_actions": "def (seat)"
"micro_poker state.movers": "def ()"
"micro_poker state.outcome": "def ()"
"micro_poker state.pieces": "def ()"
"micro_poker state.seats_in": "def ()"
"micro_poker state.standing": "def ()"
"micro_poker state.view": "def (seat)"
"micro_poker view.card": "attribute"
"micro_poker view.encode": "def ()"
"micro_poker view.legal_actions": "attribute"
"micro_poker view.sample": "def (rng)"
"micro_poker view.seat": "attribute"
"nim_rand game.all_actions": "def (seats=2)"
"nim_rand game.chance =": true
"nim_rand game.constant_sum =": true
"nim_rand game.elimination =": false
"nim_rand game.hidden =": false
"nim_rand game.loops =": false
"nim_rand game.max_score =": 1
"nim_rand game.max_seats =": 2
"nim_rand game.min_score =": -1
"nim_rand game.min_seats =": 2
"nim_rand game.objective =": "rating"
"nim_rand game.simultaneous =": false
"nim_rand game.start": "def (seats=2)"
"nim_rand game.sticks": "attribute"
"nim_rand has a Game, a State and its View": true
"nim_rand option sticks =": 11
"nim_rand state.apply": "def (*args)"
"nim_rand state.chances": "def ()"
"nim_rand state.copy": "def ()"
"nim_rand state.key": "def ()"
"nim_rand state.legal_actions": "def (seat)"
"nim_rand state.movers": "def ()"
"nim_rand state.outcome": "def ()"
"nim_rand state.pieces": "def ()"
"nim_rand state.seats_in": "def ()"
"nim_rand state.standing": "def ()"
"nim_rand state.view": "def (seat)"
"nim_rand view.encode": "def ()"
"nim_rand view.legal_actions": "attribute"
"nim_rand view.sample": "def (rng)"
"nim_rand view.seat": "attribute"
"nim_rand view.sticks": "attribute"
"pig game.all_actions": "def (seats=2)"
"pig game.chance =": true
"pig game.constant_sum =": true
"pig game.elimination =": false
"pig game.goal": "attribute"
"pig game.hidden =": false
"pig game.loops =": true
"pig game.max_score =": 1
"pig game.max_seats =": 2
"pig game.min_score =": -1
"pig game.min_seats =": 2
"pig game.objective =": "rating"
"pig game.position": "def (banks, total=0, seat=0)"
"pig game.simultaneous =": false
"pig game.start": "def (seats=2)"
"pig has a Game, a State and its View": true
"pig option goal =": 100
"pig state.apply": "def (*args)"
"pig state.chances": "def ()"
"pig state.copy": "def ()"
"pig state.key": "def ()"
"pig state.legal_actions": "def (seat)"
"pig state.movers": "def ()"
"pig state.outcome": "def ()"
"pig state.pieces": "def ()"
"pig state.seats_in": "def ()"
"pig state.standing": "def ()"
"pig state.view": "def (seat)"
"pig view.banks": "attribute"
"pig view.encode": "def ()"
"pig view.legal_actions": "attribute"
"pig view.sample": "def (rng)"
"pig view.seat": "attribute"
"pig view.total": "attribute"
"run().faults": "attribute"
"run().faults columns": ["bot", "game_id", "kind", "detail"]
"run().leaderboard": "attribute"
"run().leaderboard columns": ["rank", "bot", "rating", "mu", "sigma", "games", "wins", "draws", "losses", "win_rate", "mean_score", "faults"]
"run().pairs": "attribute"
"run().pairs columns": ["bot", "opponent", "ahead", "level", "behind"]
"run().tables": "attribute"
"run().tables columns": ["table", "bot", "copies", "seats", "games", "wins", "win_rate", "win_low", "win_high", "mean_score", "rounds_to_win", "rounds_to_win_sd"]
"solve().method": "attribute"
"solve().policy": "def (view)"
"solve().tolerance": "attribute"
"solve().value": "attribute"
"tree game.all_actions": "def (seats=2)"
"tree game.chance =": true
"tree game.constant_sum =": true
"tree game.elimination =": false
"tree game.hidden =": true
"tree game.loops =": false
"tree game.max_score =": 39.5
"tree game.max_seats =": 2
"tree game.min_score =": -39.5
"tree game.min_seats =": 2
"tree game.objective =": "score"
"tree game.simultaneous =": false
"tree game.start": "def (seats=2)"
"tree has a Game, a State and its View": true
"tree state.apply": "def (*args)"
"tree state.chances": "def ()"
"tree state.copy": "def ()"
"tree state.key": "def ()"
"tree state.legal_actions": "def (seat)"
"tree state.movers": "def ()"
"tree state.outcome": "def ()"
"tree state.pieces": "def ()"
"tree state.seats_in": "def ()"
"tree state.standing": "def ()"
"tree state.view": "def (seat)"
"tree view.encode": "def ()"
"tree view.infoset": "attribute"
"tree view.legal_actions": "attribute"
"tree view.sample": "def (rng)"
"tree view.seat": "attribute"
"war game.all_actions": "def (seats=2)"
"war game.chance =": false
"war game.constant_sum =": false
"war game.elimination =": true
"war game.hidden =": true
"war game.loops =": false
"war game.max_rounds": "attribute"
"war game.max_score =": 1
"war game.max_seats =": 500
"war game.min_score =": 0
"war game.min_seats =": 2
"war game.objective =": "rating"
"war game.position": "def (hands, wins=None, pot=())"
"war game.simultaneous =": true
"war game.start": "def (seats=2)"
"war has a Game, a State and its View": true
"war option max_rounds =": 10000
"war state.apply": "def (*args)"
"war state.chances": "def ()"
"war state.copy": "def ()"
"war state.key": "def ()"
"war state.legal_actions": "def (seat)"
"war state.movers": "def ()"
"war state.outcome": "def ()"
"war state.pieces": "def ()"
"war state.seats_in": "def ()"
"war state.standing": "def ()"
"war state.view": "def (seat)"
"war view.encode": "def ()"
"war view.hand": "attribute"
"war view.hands": "attribute"
"war view.legal_actions": "attribute"
"war view.phase": "attribute"
"war view.pot": "attribute"
"war view.rivals": "attribute"
"war view.round": "attribute"
"war view.sample": "def (rng)"
"war view.seat": "attribute"
"war view.wins": "attribute"
