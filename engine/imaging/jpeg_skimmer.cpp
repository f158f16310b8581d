#include "engine/imaging/jpeg_skimmer.h"

#include <endian.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>

#include <jpeglib.h>
// After jpeglib.h. It declares jpeg_entropy_decoder, the seam between libjpeg's own decoders.
#include <jpegint.h>

namespace weedscope::imaging {
namespace {

constexpr int windowBits = 12;
constexpr int longestCode = 16;
constexpr int blockSize = DCTSIZE2;
/// More than the blocks of one unit can take, so that the end need only be checked between units.
constexpr std::size_t slackBytes = 4 * blockSize * D_MAX_BLOCKS_IN_MCU + 16;

/// Where each coefficient of the zigzag goes.
constexpr std::array<std::uint8_t, blockSize> naturalOrder = [] {
    std::array<std::uint8_t, blockSize> order{};
    int next = 0;
    for (int diagonal = 0; diagonal < 2 * DCTSIZE - 1; ++diagonal)
        for (int step = 0; step <= diagonal; ++step)
            if (const int row = diagonal % 2 == 1 ? step : diagonal - step; row < DCTSIZE && diagonal - row < DCTSIZE)
                order[next++] = row * DCTSIZE + diagonal - row;
    return order;
}();

class BitReader {
public:
    explicit BitReader(const std::uint8_t* bytes = nullptr) : m_next(bytes) {}

    /// To at least 56 bits, without a branch. Bits below the count are already right, so they may be set again.
    void refill()
    {
        std::uint64_t word = 0;
        std::memcpy(&word, m_next, sizeof word);
        m_bits |= be64toh(word) >> m_count;
        m_next += (63 - m_count) / 8;
        m_count |= 56;
    }
    [[nodiscard]] unsigned peek(int count) const { return m_bits >> (64 - count); }
    void skip(unsigned count)
    {
        m_bits <<= count;
        m_count -= count;
    }
    /// JPEG's signed number of `size` bits.
    int takeValue(int size)
    {
        const auto bits = static_cast<int>(m_bits >> 1 >> (63 - size));
        skip(size);
        const int range = (1 << size) - 1;
        return bits - (range & -static_cast<int>(2 * bits <= range));
    }
    /// Just after the last byte of which a bit was used.
    [[nodiscard]] const std::uint8_t* end() const { return m_next - m_count / 8; }

private:
    const std::uint8_t* m_next;
    std::uint64_t m_bits = 0;
    unsigned m_count = 0;
};

/// A Huffman code, and what it says: some zeros, then a value of some bits.
struct Symbol {
    std::uint8_t length = 0;
    std::uint8_t meaning = 0;

    [[nodiscard]] int zeros() const { return meaning >> 4; }
    [[nodiscard]] int valueBits() const { return meaning & 15; }
    [[nodiscard]] bool endsBlock() const { return valueBits() == 0 && zeros() != 15; }
};

/// All the symbols whose codes lie within one window of bits.
struct Leap {
    std::uint8_t bits = 0;
    /// Plus `blockSize` if the last ends the block; `unknown` if even the first code is longer than the window.
    std::uint8_t coefficients = 0;

    static constexpr std::uint8_t unknown = 255;
};

class Table {
public:
    /// libjpeg has checked that the codes are a proper set.
    explicit Table(const JHUFF_TBL& table) : m_table(table)
    {
        auto* slot = m_symbols.begin();
        const std::uint8_t* meaning = table.huffval;
        for (int length = 1; length <= windowBits; ++length)
            for (int each = 0; each < table.bits[length]; ++each)
                slot = std::fill_n(slot, 1 << (windowBits - length), Symbol{std::uint8_t(length), *meaning++});
    }

    [[nodiscard]] bool isOf(const JHUFF_TBL& table) const { return &table == &m_table; }

    /// Leaves enough bits for its value and the next window.
    Symbol take(BitReader& reader) const
    {
        Symbol symbol = m_symbols[reader.peek(windowBits)];
        reader.refill();
        if (symbol.length == 0)
            symbol = longSymbol(reader.peek(longestCode));
        reader.skip(symbol.length);
        return symbol;
    }

    void prepareLeaps()
    {
        for (unsigned window = m_leaps.size(); window < m_symbols.size(); ++window)
            m_leaps.push_back(leapOf(window));
    }

    void skipBlock(BitReader& reader) const
    {
        const Leap* leaps = m_leaps.data();
        for (int done = 1; done < blockSize;) {
            // The look-up does not wait for the refill.
            const Leap leap = leaps[reader.peek(windowBits)];
            reader.refill();
            if (done + leap.coefficients < blockSize) {
                reader.skip(leap.bits);
                done += leap.coefficients;
            } else if (leap.coefficients >= blockSize && done + leap.coefficients < 2 * blockSize) {
                return reader.skip(leap.bits);
            } else {
                // A full block has no end mark, so a leap could run into the next.
                const Symbol symbol = take(reader);
                if (symbol.endsBlock())
                    return;
                reader.skip(symbol.valueBits());
                done += symbol.zeros() + 1;
            }
        }
    }

    void readBlock(BitReader& reader, JCOEF* block) const
    {
        for (int done = 1; done < blockSize; ++done) {
            const Symbol symbol = take(reader);
            if (symbol.endsBlock())
                return;
            done += symbol.zeros();
            if (done >= blockSize)
                throw IrregularJpeg();
            block[naturalOrder[done]] = static_cast<JCOEF>(reader.takeValue(symbol.valueBits()));
        }
    }

private:
    [[nodiscard]] [[gnu::noinline]] Symbol longSymbol(unsigned bits) const
    {
        unsigned firstCode = 0;
        unsigned firstIndex = 0;
        for (int length = 1; length <= longestCode; ++length) {
            if (const unsigned rank = (bits >> (longestCode - length)) - firstCode; rank < m_table.bits[length])
                return {std::uint8_t(length), m_table.huffval[firstIndex + rank]};
            firstCode = 2 * (firstCode + m_table.bits[length]);
            firstIndex += m_table.bits[length];
        }
        throw IrregularJpeg();
    }

    [[nodiscard]] Leap leapOf(unsigned window) const
    {
        Leap leap;
        while (leap.bits < windowBits && leap.coefficients < blockSize) {
            const Symbol symbol = m_symbols[(window << leap.bits) % m_symbols.size()];
            if (symbol.length == 0 || leap.bits + symbol.length > windowBits ||
                leap.coefficients + symbol.zeros() + 1 >= blockSize)
                break;
            leap.bits += symbol.length + symbol.valueBits();
            leap.coefficients += symbol.endsBlock() ? blockSize : symbol.zeros() + 1;
        }
        return leap.bits > 0 ? leap : Leap{0, Leap::unknown};
    }

    const JHUFF_TBL& m_table;
    std::array<Symbol, 1 << windowBits> m_symbols{};
    std::vector<Leap> m_leaps;
};

class Skimmer : public jpeg_entropy_decoder {
public:
    explicit Skimmer(const jpeg_decompress_struct& info) : jpeg_entropy_decoder(*info.entropy)
    {
        decode_mcu = [](j_decompress_ptr decoding, JBLOCKROW* blocks) -> boolean {
            static_cast<Skimmer*>(decoding->entropy)->readUnit(*decoding, blocks);
            return TRUE;
        };
        m_tables.reserve(2 * NUM_HUFF_TBLS);
        for (int index = 0; index < info.comps_in_scan; ++index) {
            const jpeg_component_info& component = *info.cur_comp_info[index];
            Table& rest = tableOf(*info.ac_huff_tbl_ptrs[component.ac_tbl_no]);
            // libjpeg makes 2 x 2 pixels of a block of colour that covers 16 x 16.
            const bool wantsRest = component.DCT_scaled_size > 1;
            if (!wantsRest)
                rest.prepareLeaps();
            m_components[index] = {&tableOf(*info.dc_huff_tbl_ptrs[component.dc_tbl_no]), &rest, wantsRest};
        }
        unstuff(info.src->next_input_byte, info.src->next_input_byte + info.src->bytes_in_buffer);
    }

private:
    struct Component {
        const Table* first = nullptr;
        const Table* rest = nullptr;
        bool wantsRest = false;
        /// Each first coefficient is coded as a step from the last.
        unsigned level = 0;
    };

    Table& tableOf(const JHUFF_TBL& table)
    {
        const auto known = std::ranges::find_if(m_tables, [&table](const Table& each) { return each.isOf(table); });
        return known != m_tables.end() ? *known : m_tables.emplace_back(table);
    }

    // Without the zero that follows each 0xFF and without restart markers, bits can be read with no test on each byte.
    void unstuff(const std::uint8_t* next, const std::uint8_t* end)
    {
        m_bytes.reserve(end - next + slackBytes);
        for (;;) {
            const auto* mark = static_cast<const std::uint8_t*>(std::memchr(next, 0xFF, end - next));
            if (mark == nullptr || mark + 1 == end)
                throw IrregularJpeg();
            m_bytes.insert(m_bytes.end(), next, mark[1] == 0 ? mark + 1 : mark);
            next = mark + 2;
            if (mark[1] == 0)
                continue;
            const bool restarts = mark[1] == JPEG_RST0 + m_segmentEnds.size() % 8;
            m_segmentEnds.push_back(m_bytes.size());
            if (!restarts)
                break;
        }
        m_bytes.resize(m_bytes.size() + slackBytes);
    }

    void startSegment()
    {
        if (m_segments == m_segmentEnds.size())
            throw IrregularJpeg();
        m_reader = BitReader(&m_bytes[m_segments == 0 ? 0 : m_segmentEnds[m_segments - 1]]);
        m_reader.refill();
        m_end = &m_bytes[m_segmentEnds[m_segments++]];
        m_unitsRead = 0;
        for (Component& component : m_components)
            component.level = 0;
    }

    void readUnit(const jpeg_decompress_struct& info, JBLOCKROW* blocks)
    {
        if (m_segments == 0 || m_unitsRead == info.restart_interval)
            startSegment();
        ++m_unitsRead;
        // A copy stays in registers.
        BitReader reader = m_reader;
        for (int index = 0; index < info.blocks_in_MCU; ++index) {
            Component& component = m_components[info.MCU_membership[index]];
            JCOEF* block = *blocks[index];
            component.level += reader.takeValue(component.first->take(reader).valueBits());
            block[0] = static_cast<JCOEF>(component.level);
            if (component.wantsRest)
                component.rest->readBlock(reader, block);
            else
                component.rest->skipBlock(reader);
        }
        if (reader.end() > m_end)
            throw IrregularJpeg();
        m_reader = reader;
    }

    std::vector<Table> m_tables;
    std::array<Component, MAX_COMPS_IN_SCAN> m_components{};
    std::vector<std::uint8_t> m_bytes;
    std::vector<std::size_t> m_segmentEnds;
    std::size_t m_segments = 0;
    unsigned m_unitsRead = 0;
    BitReader m_reader;
    const std::uint8_t* m_end = nullptr;
};

} // namespace

std::shared_ptr<void> skimJpeg(jpeg_decompress_struct& info)
{
    // Below this, making the tables takes longer than they save.
    constexpr std::size_t leastBytes = 32'000;
    if (info.min_DCT_scaled_size != 1 || info.arith_code == TRUE || jpeg_has_multiple_scans(&info) == TRUE ||
        info.src->bytes_in_buffer < leastBytes)
        return nullptr;
    auto skimmer = std::make_shared<Skimmer>(info);
    info.entropy = skimmer.get();
    return skimmer;
}

} // namespace weedscope::imaging
