// The vision-ref signal board, for an Arduino Uno or Nano (ATmega328P).
// Wiring and flashing are in ../README.md, and the serial lines in ../protocol.md.

#include <Arduino.h>
#include <avr/sleep.h>

#include "buzzer.h"
#include "pins.h"
#include "protocol.h"
#include "push_button.h"

const uint16_t BEAT_MS = 250;
const uint16_t HOST_QUIET_MS = 2000;  // eight of the host's repeats
const uint16_t FRESH_BEATS = 4;  // a sound that quotes an older beat was held up on its way
const uint16_t PRESS_RESEND_MS = 100;
const uint16_t PRESS_LIFE_MS = 1000;  // any later, it might answer a different call
const uint16_t NO_SESSION = 0, NO_BEAT = 0;
const uint8_t BYTES_PER_LOOP = 32;  // a flood must not starve the buttons and buzzer

const uint8_t LAMP_PINS[LAMP_COUNT] = {PIN_P1, PIN_P2, PIN_FOUL, PIN_REVIEW, PIN_EXTRA, PIN_READY, PIN_BLIND};

// All that the board knows of the host. It is forgotten as a whole.
struct Session {
  uint16_t id;
  uint32_t heardMs;
  uint8_t lit;
  uint16_t lastSound, lastPress;
  const char *unansweredPress;
  uint32_t pressedMs, pressSentMs;
};

LineReader reader;
Buzzer buzzer;
PushButton buttons[] = {{PIN_CONFIRM, "CONFIRM"}, {PIN_OVERRULE, "OVERRULE"}};
Session session;
uint16_t beat;
uint32_t beatMs;
uint8_t shown;

// A line that does not fit the transmit buffer is dropped, not waited for: all are sent again.
void sendLine(const char *verb, uint16_t first, uint16_t second, const char *last) {
  char line[LONGEST_LINE];
  uint8_t length = sprintf(line, *last ? "$%s %u %u %s" : "$%s %u %u", verb, first, second, last);
  spellChecksum(line + 1, length - 1, line + length);
  length += CHECKSUM_LENGTH;
  line[length++] = '\n';
  if (Serial.availableForWrite() >= length) Serial.write(line, length);
}

void announce() {
  char digits[6];
  sendLine("BOARD", PROTOCOL_VERSION, session.id, utoa(beat, digits, 10));
}

void greet(const Message &hello, uint32_t nowMs) {
  if (hello.version == PROTOCOL_VERSION && hello.session != session.id) {
    session = Session();
    session.id = hello.session;
    session.heardMs = nowMs;
  }
  announce();
}

void playOnce(const Message &message) {
  if (message.beat == NO_BEAT || uint16_t(beat - message.beat) > FRESH_BEATS) return;
  if (isNewer(message.number, session.lastSound)) {
    session.lastSound = message.number;
    buzzer.play(message.sound);
  }
  sendLine("GOT", session.id, message.number, "");
}

void obey(const Message &message, uint32_t nowMs) {
  if (message.verb == VERB_HELLO) return greet(message, nowMs);
  if (session.id == NO_SESSION || message.session != session.id) return;
  if (message.verb == VERB_LAMPS) {
    session.lit = message.lit;
    session.heardMs = nowMs;
  } else if (message.verb == VERB_SOUND) {
    playOnce(message);
  } else if (message.number == session.lastPress) {
    session.unansweredPress = nullptr;
  }
}

void listen(uint32_t nowMs) {
  Message message;
  for (uint8_t count = 0; count < BYTES_PER_LOOP && Serial.available(); count++) {
    if (reader.feed(Serial.read(), message)) obey(message, nowMs);
  }
  if (session.id != NO_SESSION && nowMs - session.heardMs > HOST_QUIET_MS) session = Session();
}

void watchButtons(uint32_t nowMs) {
  for (PushButton &button : buttons) {
    if (!button.pressed(nowMs) || session.id == NO_SESSION) continue;
    session.lastPress++;
    session.unansweredPress = button.name;
    session.pressedMs = nowMs;
    session.pressSentMs = nowMs - PRESS_RESEND_MS;
  }
}

void reportPress(uint32_t nowMs) {
  if (nowMs - session.pressedMs > PRESS_LIFE_MS) session.unansweredPress = nullptr;
  if (!session.unansweredPress || nowMs - session.pressSentMs < PRESS_RESEND_MS) return;
  session.pressSentMs = nowMs;
  sendLine("PRESS", session.id, session.lastPress, session.unansweredPress);
}

void keepBeat(uint32_t nowMs) {
  if (nowMs - beatMs < BEAT_MS) return;
  beatMs = nowMs;
  beat++;
  announce();
}

// With no host, BLIND flashes alone: a lamp left on would pass for a call.
void showLamps() {
  const uint8_t lit = session.id == NO_SESSION ? (beat & 1) << LAMP_BLIND : session.lit;
  if (lit == shown) return;
  shown = lit;
  for (uint8_t lamp = 0; lamp < LAMP_COUNT; lamp++) digitalWrite(LAMP_PINS[lamp], bitRead(lit, lamp));
}

void setup() {
  for (uint8_t pin : LAMP_PINS) pinMode(pin, OUTPUT);
  pinMode(PIN_BUZZER, OUTPUT);
  for (PushButton &button : buttons) button.begin();
  Serial.begin(BAUD);
  set_sleep_mode(SLEEP_MODE_IDLE);
}

void loop() {
  const uint32_t nowMs = millis();
  listen(nowMs);
  watchButtons(nowMs);
  reportPress(nowMs);
  keepBeat(nowMs);
  showLamps();
  buzzer.update(nowMs);
  sleep_mode();  // until the next byte, or the next tick of millis()
}
