/* Values under 64-bit fingerprints. A collision would give a wrong result, which the oracle's check then reports. */
#ifndef STORE_H
#define STORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Values lie in the order of their making, which is the order in which the next program asks for them. */
typedef struct {
    uint32_t *slots; /* a value's place in `words`, or 0; its fingerprint stands just before it */
    uint64_t *words;
    size_t slot_count, filled_slots, word_count, used_words;
    size_t next_place; /* of the value after the one last replayed */
} store;

/* `capacity_bytes` is only reserved: pages are taken as they are written. False if that fails. */
bool store_open(store *self, size_t capacity_bytes);
void store_close(store *self);
void store_clear(store *self);

/* Gives back the pages beyond its first few. It must be cleared before its next use. */
void store_trim(store *self);

/* Room for a value that is never looked up. Null if the store is full. */
void *store_take(store *self, size_t bytes);

/* Room for a value under a fingerprint that is absent. Null if the store is full. */
void *store_add(store *self, uint64_t fingerprint, size_t bytes);

static inline void *store_find(const store *self, uint64_t fingerprint)
{
    for (size_t slot = fingerprint;; slot++) {
        uint32_t place = self->slots[slot & (self->slot_count - 1)];
        if (!place)
            return NULL;
        if (self->words[place - 1] == fingerprint)
            return self->words + place;
    }
}

/* Like `store_find`, but it tries the next value in line first, which spares the table's cache misses. */
static inline void *store_replay(store *self, uint64_t fingerprint, size_t bytes)
{
    size_t place = self->next_place;
    bool is_next = place < self->used_words && self->words[place] == fingerprint;
    uint64_t *found = is_next ? self->words + place + 1 : store_find(self, fingerprint);
    if (found) {
        self->next_place = (size_t)(found - self->words) + bytes / sizeof *found;
        for (size_t ahead = 0; ahead < bytes; ahead += 64)
            __builtin_prefetch((char *)found + 8 * bytes + ahead);
    }
    return found;
}

static inline uint64_t fold(uint64_t x, uint64_t y)
{
    /* The fractional bits of sqrt(2) and sqrt(3), so that small inputs do not make a small product. */
    unsigned __int128 product = (unsigned __int128)(x ^ 0x6a09e667f3bcc908u) * (y ^ 0xbb67ae8584caa73bu);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline uint64_t fingerprint_of(const void *start, size_t bytes, uint64_t seed)
{
    const unsigned char *at = start;
    uint64_t sum = 0, salt = 0, pair[2];
    /* The products do not wait for one another; the salt makes their places count. No vector unit has them. */
#pragma clang loop vectorize(disable) unroll_count(4)
    for (size_t left = bytes / sizeof pair; left--; at += sizeof pair) {
        memcpy(pair, at, sizeof pair);
        salt += 0x9e3779b97f4a7c15u;
        sum += fold(pair[0] + salt, pair[1] - salt);
    }
    for (size_t left = bytes % sizeof pair; left--; at++)
        sum = fold(sum, *at);
    return fold(sum, seed + bytes);
}

#endif
