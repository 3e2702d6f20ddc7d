// Reads the host's lines; see ../protocol.md. Plain C++, so that a PC can fuzz it too.
#pragma once

#include <stdint.h>
#include <string.h>

const uint16_t PROTOCOL_VERSION = 1;
const uint32_t BAUD = 38400;
const uint8_t LONGEST_LINE = 64;  // between the $ and the line's end
const uint8_t CHECKSUM_LENGTH = 5;  // the * and four digits

enum Lamp : uint8_t { LAMP_P1, LAMP_P2, LAMP_FOUL, LAMP_REVIEW, LAMP_EXTRA, LAMP_READY, LAMP_BLIND, LAMP_COUNT };
const char *const LAMP_NAMES[LAMP_COUNT] = {"P1", "P2", "FOUL", "REVIEW", "EXTRA", "READY", "BLIND"};

enum Sound : uint8_t { SOUND_FOUL, SOUND_REVIEW, SOUND_FRAME, SOUND_COUNT };
const char *const SOUND_NAMES[SOUND_COUNT] = {"FOUL", "REVIEW", "FRAME"};

enum Verb : uint8_t { VERB_HELLO, VERB_LAMPS, VERB_SOUND, VERB_GOT, VERB_COUNT };
const char *const VERB_NAMES[VERB_COUNT] = {"HELLO", "LAMPS", "SOUND", "GOT"};

struct Message {
  uint8_t verb;
  uint16_t version, session, number, beat;
  uint8_t lit;  // a bit for each Lamp
  uint8_t sound;
};

// Numbers wrap round after 65535.
inline bool isNewer(uint16_t number, uint16_t than) { return int16_t(number - than) > 0; }

// CRC-16/CCITT-FALSE, as the five characters that end a line.
inline void spellChecksum(const char *text, uint8_t length, char *out) {
  uint16_t crc = 0xFFFF;
  while (length--) {
    crc ^= uint16_t(uint8_t(*text++)) << 8;
    for (uint8_t bit = 0; bit < 8; bit++) crc = (crc << 1) ^ (crc & 0x8000 ? 0x1021 : 0);
  }
  *out++ = '*';
  for (int8_t shift = 12; shift >= 0; shift -= 4) *out++ = "0123456789ABCDEF"[(crc >> shift) & 15];
}

// Takes the words of a line one by one. A stray space makes an empty word, which matches nothing.
class Words {
 public:
  Words(const char *text, uint8_t length) : text_(text), length_(length) {}

  bool done() const { return next_ > length_; }

  bool number(uint16_t &value) {
    const char *word;
    const uint8_t size = take(word);
    if (size < 1 || size > 5) return false;
    uint32_t sum = 0;
    for (uint8_t i = 0; i < size; i++) {
      if (word[i] < '0' || word[i] > '9') return false;
      sum = sum * 10 + (word[i] - '0');
    }
    value = sum;
    return sum <= 0xFFFF;
  }

  bool name(const char *const *names, uint8_t count, uint8_t &index) {
    const char *word;
    const uint8_t size = take(word);
    for (index = 0; index < count; index++) {
      if (strlen(names[index]) == size && memcmp(names[index], word, size) == 0) return true;
    }
    return false;
  }

  bool lamps(uint8_t &lit) {
    for (uint8_t lamp; !done(); lit |= 1 << lamp) {
      if (!name(LAMP_NAMES, LAMP_COUNT, lamp)) return false;
    }
    return true;
  }

 private:
  uint8_t take(const char *&word) {
    word = text_ + next_;
    if (done()) return 0;
    uint8_t size = 0;
    while (next_ + size < length_ && word[size] != ' ') size++;
    next_ += size + 1;
    return size;
  }

  const char *text_;
  uint8_t length_, next_ = 0;
};

inline bool readFields(Words &words, Message &m) {
  if (!words.name(VERB_NAMES, VERB_COUNT, m.verb)) return false;
  if (m.verb == VERB_HELLO && !words.number(m.version)) return false;
  if (!words.number(m.session)) return false;
  switch (m.verb) {
    case VERB_LAMPS:
      return words.lamps(m.lit);
    case VERB_SOUND:
      return words.number(m.number) && words.number(m.beat) && words.name(SOUND_NAMES, SOUND_COUNT, m.sound);
    case VERB_GOT:
      return words.number(m.number);
    default:
      return true;
  }
}

class LineReader {
 public:
  // True when this byte ends a good line, which `message` then holds.
  bool feed(char c, Message &message) {
    if (c == '$') {
      open_ = true;
      length_ = 0;
    } else if (open_ && (c == '\n' || c == '\r')) {
      open_ = false;
      return parse(message);
    } else if (open_ && length_ < LONGEST_LINE) {
      line_[length_++] = c;
    } else {
      open_ = false;
    }
    return false;
  }

 private:
  bool parse(Message &message) const {
    if (length_ < CHECKSUM_LENGTH) return false;
    const uint8_t textLength = length_ - CHECKSUM_LENGTH;
    char checksum[CHECKSUM_LENGTH];
    spellChecksum(line_, textLength, checksum);
    if (memcmp(checksum, line_ + textLength, CHECKSUM_LENGTH) != 0) return false;
    Words words(line_, textLength);
    message = Message();
    return readFields(words, message) && words.done();
  }

  uint8_t length_ = 0;
  bool open_ = false;
  char line_[LONGEST_LINE];
};
