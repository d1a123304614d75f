/* All the records of a connection in one call, to be timed. No export holds it. */
#include "tls13/records/records.h"

/* The records under one pair of keys. Each is in a room of whole words, which has its header even before it is sealed. */
typedef struct {
    const uint8_t *sending_keys, *receiving_keys;
    const uint8_t *plain;
    size_t plain_bytes;
    const uint8_t *received;
    size_t received_bytes;
} cs_tls13_epoch;

CS_INLINE size_t room_bytes(const uint8_t *room)
{
    return (CS_TLS13_HEADROOM + cs_tls13_body_bytes(room) + 3) & ~(size_t)3;
}

/* The output has the same rooms, with zeros to fill. One that was opened starts with what opening returned. */
CS_ROUTINE uint8_t *cs_tls13_whole_epoch(const cs_tls13_cipher *cipher, const cs_tls13_epoch *epoch, uint8_t *output,
                                         uint8_t *directions)
{
    CS_TRACE((), (sent_records, received_records));
    cs_tls13_direction *sending = (void *)directions, *receiving = (void *)(directions + cipher->direction_bytes);
    cs_tls13_set_keys(cipher, sending, epoch->sending_keys);
    cs_tls13_set_keys(cipher, receiving, epoch->receiving_keys);
    CS_ROLLED
    for (const uint8_t *room = epoch->plain; room != epoch->plain + epoch->plain_bytes; room += room_bytes(room)) {
        CS_COUNT(sent_records, 1);
        cs_put_word(output, 0, 0);
        cs_put_word(output + room_bytes(room) - 4, 0, 0);
        cs_tls13_seal(cipher, sending, output, room + CS_TLS13_HEADROOM, cs_tls13_body_bytes(room) - CS_TAG_BYTES);
        output += room_bytes(room);
    }
    const uint8_t *const end = epoch->received + epoch->received_bytes;
    CS_ROLLED
    for (const uint8_t *room = epoch->received; room != end; room += room_bytes(room)) {
        CS_COUNT(received_records, 1);
        CS_EACH(i, 5) cs_put_word(output + room_bytes(room) - 20, i, 0);
        cs_put_word(output, 1, 0);
        cs_put_word(output, 0, cs_tls13_open(cipher, receiving, output + CS_TLS13_HEADROOM, room));
        output += room_bytes(room);
    }
    return output;
}

typedef struct {
    const cs_tls13_epoch *handshake, *application;
} cs_tls13_connection;

CS_ROUTINE void cs_tls13_whole_connection(const cs_tls13_cipher *cipher, const cs_tls13_connection *connection,
                                          uint8_t *output, uint8_t *directions)
{
    CS_TRACE((), ());
    output = cs_tls13_whole_epoch(cipher, connection->handshake, output, directions);
    cs_tls13_whole_epoch(cipher, connection->application, output, directions);
}
