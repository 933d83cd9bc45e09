from arena import Bot


class First(Bot):
    def act(self, view):
        return view.legal_actions[0]
