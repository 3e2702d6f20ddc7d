// The firmware's parser on a PC: prints the fields of each message that it finds on standard input.
#include <stdio.h>

#include "../../hardware/signal_board/protocol.h"

int main() {
  LineReader reader;
  Message m;
  for (int c; (c = getchar()) != EOF;) {
    if (!reader.feed(c, m)) continue;
    printf("{\"type\": \"%s\", \"session\": %u", VERB_NAMES[m.verb], m.session);
    if (m.verb == VERB_HELLO) printf(", \"version\": %u", m.version);
    if (m.verb == VERB_SOUND || m.verb == VERB_GOT) printf(", \"number\": %u", m.number);
    if (m.verb == VERB_SOUND) printf(", \"beat\": %u, \"sound\": \"%s\"", m.beat, SOUND_NAMES[m.sound]);
    if (m.verb == VERB_LAMPS) {
      printf(", \"lit\": [");
      for (int lamp = 0, count = 0; lamp < LAMP_COUNT; lamp++) {
        if (m.lit >> lamp & 1) printf("%s\"%s\"", count++ ? ", " : "", LAMP_NAMES[lamp]);
      }
      printf("]");
    }
    puts("}");
  }
}
