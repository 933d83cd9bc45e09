/* WAR's highest in C: play the highest card, and discard the lowest.
 * It picks out the three values that it needs. A larger bot would use a JSON library. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Where the value of `key`, given with its quotes, begins; or NULL. */
static char *value(char *line, const char *key) {
    char *found = strstr(line, key);
    return found ? found + strlen(key) + strspn(found + strlen(key), ": ") : NULL;
}

int main(void) {
    char *line = NULL;
    size_t size = 0;
    while (getline(&line, &size, stdin) > 0) {
        if (value(line, "\"protocol\"")) {
            puts("{\"ready\": true}");
        } else if (value(line, "\"view\"")) {
            char *id = value(line, "\"id\"") + 1, *cards = value(line, "\"hand\"");
            int discarding = strncmp(value(line, "\"phase\""), "\"discard\"", 9) == 0;
            long card = strtol(cards + 1, &cards, 10);
            while (!discarding && *cards == ',') card = strtol(cards + 1, &cards, 10);
            printf("{\"id\": \"%.*s\", \"action\": %ld}\n", (int)strcspn(id, "\""), id, card);
        }
        fflush(stdout);
    }
    return 0;
}
