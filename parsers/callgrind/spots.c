#include "parsers/callgrind/spots.h"

#include <ctype.h>

uint32_t callgrind_spot(struct callgrind_spots *spots, struct spot spot)
{
    VEC_EXTEND(spots->first, (size_t)spot.function + 1);
    VEC_RESERVE(spots->list, spots->list.count + 1); /* so that `guess` stays in place */
    struct known_spot *list = spots->list.at;
    bool goes_on = spots->list.count && list[spots->latest].spot.function == spot.function;
    uint32_t *guess = goes_on ? &list[spots->latest].next : &spots->first.at[spot.function];
    if (!spots->list.count || memcmp(&list[*guess].spot, &spot, sizeof spot) != 0) {
        /* Where two spots share a hash, the second takes the next free one. */
        for (uint64_t key = hash_bytes((struct str){(const char *)&spot, sizeof spot});; key++) {
            uint32_t *id = id_map_at(&spots->keys, key);
            if (*id == NO_ID)
                list[ *id = (uint32_t)spots->list.count++] = (struct known_spot){.spot = spot};
            *guess = *id;
            if (memcmp(&list[*id].spot, &spot, sizeof spot) == 0)
                break;
        }
    }
    return spots->latest = *guess;
}

static bool read_distance(struct str digits, int64_t *value)
{
    bool hex = digits.len > 2 && digits.ptr[1] == 'x' && digits.ptr[0] == '0';
    *value = 0;
    for (size_t i = hex ? 2 : 0; i < digits.len; i++) {
        char c = digits.ptr[i];
        if (!(is_digit(c) || (hex && isxdigit((unsigned char)c))) || *value > UINT32_MAX)
            return false;
        *value = *value * (hex ? 16 : 10) + (is_digit(c) ? c - '0' : (c | 0x20) - 'a' + 10);
    }
    return digits.len > 0;
}

bool callgrind_move(int64_t *line, struct str word)
{
    if (word.len == 1 && word.ptr[0] == '*')
        return true;
    int sign = !word.len ? 0 : (word.ptr[0] == '+') - (word.ptr[0] == '-');
    int64_t distance;
    bool valid = read_distance(str_after(word, sign != 0), &distance);
    if (!valid || (sign && (*line < 0 || *line > UINT32_MAX)))
        *line = -1;
    else
        *line = sign ? *line + sign * distance : distance;
    return valid;
}

void callgrind_free_spots(struct callgrind_spots *spots)
{
    free(spots->list.at);
    free(spots->first.at);
    id_map_free(&spots->keys);
}
