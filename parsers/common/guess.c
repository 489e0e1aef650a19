#include "parsers/common/guess.h"

struct guess guess_from_head(struct str head, size_t size)
{
    bool whole = head.len <= size;
    head.len = MIN(head.len, size);
    struct guess guess = {0};
    enum confidence surest = SNIFF_NO;
    for (size_t i = 0; i < formats_count && head.len; i++) {
        bool asked = formats[i]->sniff && !(formats[i]->last_resort && surest);
        enum confidence confidence = asked ? formats[i]->sniff(head, whole) : SNIFF_NO;
        if (confidence > surest) {
            surest = confidence;
            guess = (struct guess){formats[i], NULL, confidence};
        } else if (confidence && confidence == surest) {
            guess.rival = formats[i];
        }
    }
    return surest <= SNIFF_MAYBE && format_advice(head) ? (struct guess){0} : guess;
}

struct guess guess_from_input(struct input *in)
{
    struct str head = input_peek(in, FIRST_HEAD + 1);
    struct guess guess = guess_from_head(head, FIRST_HEAD);
    return guess.confidence || head.len <= FIRST_HEAD || format_advice(head)
               ? guess
               : guess_from_head(input_peek(in, SECOND_HEAD + 1), SECOND_HEAD);
}

struct guess guess_from_text(struct str text, const struct format *named)
{
    if (named)
        return (struct guess){named, NULL, named->sniff(text, true)};
    struct guess guess = guess_from_head(text, FIRST_HEAD);
    return guess.confidence || text.len <= FIRST_HEAD ? guess : guess_from_head(text, SECOND_HEAD);
}
