// Finds where each block starts. The stream is cut into pieces, a thread each. A decoder that starts from a wrong state
// soon falls into step with the true one, so each piece is decoded from a guess, and then from the end state of the
// piece before it until the two agree. A piece's tally is the blocks that start in it, in x, and the sums of each
// component's DC differences, in y, z and w.
#define PIECE_WORDS (PIECE_BITS / 32)
// A piece's last symbol reaches into the next word, and the decoder loads one more ahead.
#define STAGED_WORDS (PIECE_WORDS + 2)
#define RUN_UP (THREADS / RUN_UP_SHARE)
#define GROUP_PIECES (THREADS - RUN_UP)

#define STATE_OVERHANG(state) ((state) & 31u)
#define STATE_BLOCK(state) ((state) >> 5 & 7u)
#define STATE_COEFFICIENT(state) ((state) >> 8)
#define NOT_FLAT 255u

// The most pieces that join_groups decodes one after another, for each group in a thread's care. It bounds the time
// spent on a stream that does not fall into step. A flat piece costs 1.
#define PIECE_COST 16u
#define JOIN_BUDGET (2048u * PIECE_COST)

typedef struct {
    GLOBAL const uint* packet;
    LOCAL const ushort* short_codes;
    uint luma_blocks;
    uint mcu_blocks;
} Decoder;

typedef struct {
    uint number;
    // THREADS words apart.
    LOCAL uint* words;
    // The first end of a segment that is not before the piece, as an index into the bounds.
    uint bound;
    // The phase of the flat pattern at the piece's first bit, if it consists of that pattern.
    uint flat_phase;
} Piece;

INLINE uint4 no_tally(void) {
    uint4 tally;
    tally.x = tally.y = tally.z = tally.w = 0;
    return tally;
}

INLINE uint4 add_tally(uint4 sum, uint4 tally, const int sign) {
    sum.x += sign * tally.x, sum.y += sign * tally.y, sum.z += sign * tally.z, sum.w += sign * tally.w;
    return sum;
}

INLINE uint4 tally_before(uint4 tally, LOCAL uint* sums) {
    uint total;
    uint4 before;
    before.x = sum_before(tally.x, THREAD, sums, &total);
    before.y = sum_before(tally.y, THREAD, sums, &total);
    before.z = sum_before(tally.z, THREAD, sums, &total);
    before.w = sum_before(tally.w, THREAD, sums, &total);
    return before;
}

INLINE int count_pieces(GLOBAL const uint* packet) { return (packet[AT_STREAM_BITS] + PIECE_BITS - 1) / PIECE_BITS; }

// Copies a piece to local memory and finds its bound.
INLINE Piece stage_piece(GLOBAL const uint* packet, uint number, LOCAL uint* words) {
    GLOBAL const uint* from = packet + packet[AT_STREAM_START] + number * PIECE_WORDS;
    uint loaded[PIECE_WORDS];
    read_global((GLOBAL const uchar*)from, 1, loaded, PIECE_WORDS);
    UNROLL for (int i = 0; i < PIECE_WORDS; ++i) words[i * THREADS] = in_stream_order(loaded[i]);
    words[PIECE_WORDS * THREADS] = in_stream_order(from[PIECE_WORDS]);
    words[(PIECE_WORDS + 1) * THREADS] = 0;

    GLOBAL const uint* bounds = packet + packet[AT_BOUNDS_START];
    uint low = 1;
    for (uint high = packet[AT_SEGMENTS]; low < high;) {
        const uint middle = (low + high) / 2;
        if (bounds[middle] < number * PIECE_BITS) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const Piece piece = {number, words, low, NOT_FLAT};
    return piece;
}

INLINE uint find_flat_phase(GLOBAL const uint* packet, Piece piece) {
    if (packet[packet[AT_BOUNDS_START] + piece.bound] < (piece.number + 1) * PIECE_BITS + 32) return NOT_FLAT;
    const uint repeat = packet[AT_FLAT_REPEAT];
    const uint first = piece.words[0];
    for (uint phase = 0; phase < repeat; ++phase) {
        if (packet[AT_FLAT_WORDS + phase] != first) continue;
        const uint stride = 32 % repeat;
        bool matches = true;
        for (uint i = 1, next = phase; i <= PIECE_WORDS; ++i) {
            next += stride;
            if (next >= repeat) next -= repeat;
            matches &= piece.words[i * THREADS] == packet[AT_FLAT_WORDS + next];
        }
        if (matches) return phase;
    }
    return NOT_FLAT;
}

// Decodes the symbols that start in a piece, adds them to the tally, and returns the next piece's state. Blocks
// numbered below `blocks` are entered in the index.
INLINE uint walk_piece(Decoder decoder, Piece piece, uint state, uint4* tally, GLOBAL uint2* index, const uint blocks) {
    GLOBAL const uint* packet = decoder.packet;
    const uint origin = piece.number * PIECE_BITS;
    const uint stop = min((uint)PIECE_BITS, packet[AT_STREAM_BITS] - origin);
    GLOBAL const uint* bound = packet + packet[AT_BOUNDS_START] + piece.bound;
    uint limit = *bound - origin;

    uint position = STATE_OVERHANG(state), block = STATE_BLOCK(state), coefficient = STATE_COEFFICIENT(state);
    uint high = piece.words[0], low = piece.words[THREADS];
    while (position < stop) {
        const uint ahead = piece.words[(position / 32 + 2) * THREADS];
        const uint window = bits_from(high, low, position % 32);
        const uint component = max(block + 1, decoder.luma_blocks) - decoder.luma_blocks;
        const uint table = 2 * component + min(coefficient, 1u);
        const uint entry = look_up(packet, decoder.short_codes + table * SHORT_CODES, window);
        uint next = position + ENTRY_LENGTH(entry);
        if (next > limit) {
            // No code is all ones, so a segment's padding always reads as a symbol that crosses its end.
            next = limit;
            limit = *++bound - origin;
            block = coefficient = 0;
        } else {
            if (coefficient == 0) {
                const uint difference = value_of(entry, window);
                tally->y += component == 0 ? difference : 0;
                tally->z += component == 1 ? difference : 0;
                tally->w += component == 2 ? difference : 0;
                if (tally->x < blocks) {
                    uint2 found;
                    found.x = origin + position;
                    found.y = component == 0 ? tally->y : component == 1 ? tally->z : tally->w;
                    index[tally->x] = found;
                }
                ++tally->x;
            }
            coefficient += ENTRY_ADVANCE(entry);
            if (coefficient >= 64) {
                coefficient = 0;
                block = block + 1 == decoder.mcu_blocks ? 0 : block + 1;
            }
        }
        if ((next ^ position) >= 32) high = low, low = ahead;
        position = next;
    }
    return position % 32 | block << 5 | coefficient << 8;
}

// Whether a decoder in `state` reads the flat pattern, which is at `phase` at the piece's start, as flat MCUs.
INLINE bool reads_flat(GLOBAL const uint* packet, uint state, uint phase) {
    if (STATE_COEFFICIENT(state) > 1) return false;
    const uint repeat = packet[AT_FLAT_REPEAT];
    const uint own_phase = packet[AT_FLAT_SYMBOL_PHASES + 2 * STATE_BLOCK(state) + STATE_COEFFICIENT(state)];
    return own_phase % repeat == (phase + STATE_OVERHANG(state)) % repeat;
}

// Like walk_piece, but a flat piece takes one step. A decoder that misreads the flat pattern would do so for ever, and
// is therefore put into step at the piece's end; should it have been right, index_blocks notices.
INLINE uint cross_piece(Decoder decoder, Piece piece, uint state, uint4* tally, uint* cost) {
    GLOBAL const uint* packet = decoder.packet;
    const uint period = packet[AT_FLAT_PERIOD];
    const bool is_flat = piece.flat_phase != NOT_FLAT;
    *tally = no_tally();
    if (is_flat && reads_flat(packet, state, piece.flat_phase)) {
        const uint from = packet[AT_FLAT_SYMBOL_PHASES + 2 * STATE_BLOCK(state) + STATE_COEFFICIENT(state)];
        const uint to = from + PIECE_BITS - STATE_OVERHANG(state);
        tally->x = to / period * decoder.mcu_blocks + packet[AT_FLAT_BLOCKS_BEFORE + to % period] -
                   packet[AT_FLAT_BLOCKS_BEFORE + from];
        *cost += 1;
        return packet[AT_FLAT_STATES + to % period];
    }
    *cost += PIECE_COST;
    const uint end = walk_piece(decoder, piece, state, tally, 0, 0);
    if (!is_flat || reads_flat(packet, end, piece.flat_phase + PIECE_BITS)) return end;
    return packet[AT_FLAT_STATES + (piece.flat_phase + PIECE_BITS) % period];
}

// A group makes its pieces agree with each other, in at most THREADS rounds. Its first RUN_UP pieces belong to the group
// before, and only give the rest a likely start. In each round the pieces whose start has changed go to the first
// threads, so that few warps are busy.
KERNEL(THREADS) settle_groups(GLOBAL const uint* RESTRICT packet, GLOBAL uint* status, int luma_blocks, int mcu_blocks,
                              GLOBAL uint* RESTRICT starts, GLOBAL uint4* RESTRICT tallies,
                              GLOBAL uint4* RESTRICT group_tallies, GLOBAL uint* RESTRICT group_ends,
                              int size_signature, int sampling_signature, int64 capacity_words) {
    LOCAL_ARRAY uint4 short_codes[6 * SHORT_CODES / 8];
    LOCAL_ARRAY uint words[STAGED_WORDS * THREADS];
    LOCAL_ARRAY uint4 piece_tallies[THREADS];
    LOCAL_ARRAY uint bounds[THREADS];
    LOCAL_ARRAY ushort piece_starts[THREADS], piece_ends[THREADS];
    LOCAL_ARRAY uchar flat_phases[THREADS], queue[THREADS];
    LOCAL_ARRAY uint enqueued;

    const bool fits = packet[AT_SIZE_SIGNATURE] == (uint)size_signature &&
                      packet[AT_SAMPLING_SIGNATURE] == (uint)sampling_signature && packet[AT_WORDS] <= capacity_words;
    if (GROUP_X == 0 && THREAD == 0) *status = fits ? 0 : WRONG_PACKET;
    const int pieces = fits ? count_pieces(packet) : 0;
    const int first = GROUP_X * GROUP_PIECES - RUN_UP;
    const int number = first + THREAD;
    const bool is_needed = first + RUN_UP < pieces;
    const bool exists = is_needed && number >= 0 && number < pieces;
    const Decoder decoder = {packet, (LOCAL const ushort*)short_codes, (uint)luma_blocks, (uint)mcu_blocks};

    load_short_codes(packet, 0, is_needed ? 6 : 0, short_codes);
    if (THREAD == 0) enqueued = 0;
    piece_tallies[THREAD] = no_tally();
    BARRIER();
    if (exists) {
        const Piece piece = stage_piece(packet, number, words + THREAD);
        const uint phase = find_flat_phase(packet, piece);
        bounds[THREAD] = piece.bound;
        flat_phases[THREAD] = phase;
        piece_starts[THREAD] = phase == NOT_FLAT || number == 0 ? 0 : packet[AT_FLAT_STATES + phase];
        queue[THREAD - max(-first, 0)] = THREAD;
        atomic_add(&enqueued, 1u);
    }
    BARRIER();

    uint done = 0;
    uint due = enqueued;
    do {
        if (THREAD < due - done) {
            const int slot = queue[THREAD];
            const Piece piece = {(uint)(first + slot), words + slot, bounds[slot], flat_phases[slot]};
            uint4 tally;
            uint cost = 0;
            piece_ends[slot] = cross_piece(decoder, piece, piece_starts[slot], &tally, &cost);
            piece_tallies[slot] = tally;
        }
        done = due;
        BARRIER();
        if (exists && THREAD > 0 && number > 0 && piece_starts[THREAD] != piece_ends[THREAD - 1]) {
            piece_starts[THREAD] = piece_ends[THREAD - 1];
            queue[atomic_add(&enqueued, 1u) - done] = THREAD;
        }
        BARRIER();
        due = enqueued;
    } while (due != done);

    const bool is_own = exists && THREAD >= RUN_UP;
    const uint4 tally = is_own ? piece_tallies[THREAD] : no_tally();
    const uint4 before = tally_before(tally, words);
    if (is_own) {
        starts[number] = piece_starts[THREAD];
        tallies[number] = tally;
        if (THREAD == THREADS - 1 || number == pieces - 1) {
            group_ends[GROUP_X] = piece_ends[THREAD];
            group_tallies[GROUP_X] = add_tally(before, tally, 1);
        }
    }
}

// One group mends the few places where a run-up was too short. A thread has some consecutive groups in its care, and
// decodes on from each disagreement until it meets a piece that already starts in its state.
KERNEL(THREADS) join_groups(GLOBAL const uint* RESTRICT packet, GLOBAL const uint* status, int luma_blocks,
                            int mcu_blocks, GLOBAL uint* RESTRICT starts, GLOBAL uint4* RESTRICT tallies,
                            GLOBAL uint4* RESTRICT group_tallies, GLOBAL uint* RESTRICT group_ends) {
    LOCAL_ARRAY uint4 short_codes[6 * SHORT_CODES / 8];
    LOCAL_ARRAY uint words[STAGED_WORDS * THREADS];
    LOCAL_ARRAY uint ends[THREADS];
    LOCAL_ARRAY uint highest_cost;

    const int pieces = *status == WRONG_PACKET ? 0 : count_pieces(packet);
    const int groups = (pieces + GROUP_PIECES - 1) / GROUP_PIECES;
    const int share = (groups + THREADS - 1) / THREADS;
    const int first = THREAD * share, last = min(first + share, groups) - 1;
    const uint budget = JOIN_BUDGET * share;
    const Decoder decoder = {packet, (LOCAL const ushort*)short_codes, (uint)luma_blocks, (uint)mcu_blocks};

    load_short_codes(packet, 0, 6, short_codes);
    ends[THREAD] = first <= last ? group_ends[last] : 0;
    if (THREAD == 0) highest_cost = 0;
    BARRIER();

    uint spent = 0, spent_before;
    do {
        uint state = THREAD > 0 ? ends[THREAD - 1] : 0;
        BARRIER();
        uint cost = spent;
        for (int group = first; group <= last; ++group) {
            const int stop = min((group + 1) * GROUP_PIECES, pieces);
            int number = group * GROUP_PIECES;
            for (; number < stop && starts[number] != state && cost < budget; ++number) {
                Piece piece = stage_piece(packet, number, words + THREAD);
                piece.flat_phase = find_flat_phase(packet, piece);
                starts[number] = state;
                uint4 tally;
                state = cross_piece(decoder, piece, state, &tally, &cost);
                group_tallies[group] = add_tally(add_tally(group_tallies[group], tally, 1), tallies[number], -1);
                tallies[number] = tally;
            }
            if (number == stop) group_ends[group] = state;
            state = group_ends[group];
        }
        ends[THREAD] = state;
        if (cost != spent) atomic_max(&highest_cost, cost);
        BARRIER();
        spent_before = spent;
        spent = highest_cost;
    } while (spent != spent_before);
}

// A thread decodes its piece once more, now with the tally of all that lies before it, and writes the index. The threads
// that settle_groups used for the run-up bring in the tallies of the earlier groups.
KERNEL(THREADS) index_blocks(GLOBAL const uint* RESTRICT packet, GLOBAL uint* status, int luma_blocks, int mcu_blocks,
                             GLOBAL const uint* RESTRICT starts, GLOBAL const uint4* RESTRICT tallies,
                             GLOBAL const uint4* RESTRICT group_tallies, GLOBAL uint2* RESTRICT index, int blocks) {
    LOCAL_ARRAY uint4 short_codes[6 * SHORT_CODES / 8];
    LOCAL_ARRAY uint words[STAGED_WORDS * THREADS];
    LOCAL_ARRAY uint sums[SUM_WORDS];

    const int pieces = *status == WRONG_PACKET ? 0 : count_pieces(packet);
    const int number = GROUP_X * GROUP_PIECES - RUN_UP + THREAD;
    const bool is_needed = GROUP_X * GROUP_PIECES < pieces;
    const bool is_own = THREAD >= RUN_UP && number < pieces;
    const Decoder decoder = {packet, (LOCAL const ushort*)short_codes, (uint)luma_blocks, (uint)mcu_blocks};

    load_short_codes(packet, 0, is_needed ? 6 : 0, short_codes);
    uint4 tally = is_own ? tallies[number] : no_tally();
    if (is_needed && THREAD < RUN_UP) {
        for (int group = THREAD; group < GROUP_X; group += RUN_UP) tally = add_tally(tally, group_tallies[group], 1);
    }
    tally = tally_before(tally, sums);
    if (is_own) {
        const Piece piece = stage_piece(packet, number, words + THREAD);
        const uint end = walk_piece(decoder, piece, starts[number], &tally, index, blocks);
        if (number + 1 < pieces && end != starts[number + 1]) atomic_max(status, DID_NOT_CONVERGE);
    }
}
