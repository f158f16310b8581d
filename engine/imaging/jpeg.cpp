#include "engine/core/error.h"
#include "engine/imaging/decoders.h"
#include "engine/imaging/jpeg_skimmer.h"

#include <array>
#include <cstdio>

#include <jpeglib.h>
// After jpeglib.h, whose settings choose its messages.
#include <jerror.h>

namespace weedscope::imaging {
namespace {

constexpr int scanLimit = 500;
constexpr int exifMarker = JPEG_APP0 + 1;

std::string messageOf(j_common_ptr info)
{
    std::array<char, JMSG_LENGTH_MAX> message{};
    info->err->format_message(info, message.data());
    return message.data();
}

class JpegReader {
public:
    explicit JpegReader(std::string_view bytes)
    {
        m_info.err = jpeg_std_error(&m_errors);
        m_errors.error_exit = fail;
        m_errors.emit_message = warn;
        m_progress.progress_monitor = limitScans;
        jpeg_create_decompress(&m_info);
        m_info.client_data = this;
        m_info.progress = &m_progress;
        jpeg_mem_src(&m_info, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    }
    ~JpegReader() { jpeg_destroy_decompress(&m_info); }
    JpegReader(const JpegReader&) = delete;
    JpegReader& operator=(const JpegReader&) = delete;

    JpegHeader header()
    {
        const Decoded start = readStart();
        return {turned(start.fullSize, start.exif.orientation), m_info.dc_huff_tbl_ptrs[0] != nullptr};
    }

    Decoded read(const Wanted& wanted, bool maySkim)
    {
        Decoded decoded = readStart();
        const Size full = decoded.fullSize;
        m_info.scale_denom = reductionFor(full, storedTarget(full, decoded.exif.orientation, wanted));
        const bool inks = m_info.num_components == 4;
        m_info.out_color_space = inks ? JCS_CMYK : JCS_RGB;

        jpeg_start_decompress(&m_info);
        // With several scans, the file can end cleanly between two of them.
        if (m_endedEarly && jpeg_has_multiple_scans(&m_info) == TRUE)
            throw Error(cutShort);
        const std::shared_ptr<void> skimmer = maySkim ? skimJpeg(m_info) : nullptr;
        decoded.image = blankImage(checkedSize(m_info.output_width, m_info.output_height), m_info.output_components);
        while (m_info.output_scanline < m_info.output_height) {
            JSAMPROW row =
                &decoded.image
                     .pixels[std::size_t{m_info.output_scanline} * m_info.output_width * m_info.output_components];
            jpeg_read_scanlines(&m_info, &row, 1);
        }
        if (inks)
            inksToRgb(decoded.image.pixels);
        return decoded;
    }

private:
    static constexpr const char* cutShort = "the JPEG is cut short";

    Decoded readStart()
    {
        jpeg_save_markers(&m_info, exifMarker, 0xFFFF);
        jpeg_read_header(&m_info, TRUE);
        return {checkedSize(m_info.image_width, m_info.image_height), {}, exif()};
    }

    [[noreturn]] static void fail(j_common_ptr info)
    {
        if (static_cast<JpegReader*>(info->client_data)->m_endedEarly)
            throw Error(cutShort);
        throw Error("the JPEG cannot be decoded: " + messageOf(info));
    }

    // libjpeg only warns where it invents pixels. Its other warnings are about oddities of ordinary cameras, and a
    // missing end marker alone loses nothing.
    static void warn(j_common_ptr info, int /*level*/)
    {
        const int code = info->err->msg_code;
        if (code == JWRN_JPEG_EOF)
            static_cast<JpegReader*>(info->client_data)->m_endedEarly = true;
        if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC ||
            code == JWRN_ARITH_BAD_CODE)
            fail(info);
    }

    static void limitScans(j_common_ptr info)
    {
        if (static_cast<JpegReader*>(info->client_data)->m_info.input_scan_number > scanLimit)
            throw Error("the JPEG is over the limit of " + std::to_string(scanLimit) + " scans");
    }

    [[nodiscard]] std::string_view blockAfter(std::string_view header) const
    {
        for (jpeg_saved_marker_ptr marker = m_info.marker_list; marker != nullptr; marker = marker->next)
            if (const std::string_view block(reinterpret_cast<const char*>(marker->data), marker->data_length);
                block.starts_with(header))
                return block.substr(header.size());
        return {};
    }

    [[nodiscard]] Exif exif() const
    {
        using namespace std::string_view_literals;
        const std::string_view block = blockAfter("Exif\0\0"sv);
        return block.empty() ? Exif() : parseExifBlock(block, blockAfter("http://ns.adobe.com/xap/1.0/\0"sv));
    }

    // CMYK JPEGs store their inks inverted, as Adobe's programs began it.
    static void inksToRgb(std::vector<std::uint8_t>& pixels)
    {
        const std::size_t count = pixels.size() / 4;
        for (std::size_t pixel = 0; pixel < count; ++pixel) {
            const int light = pixels[4 * pixel + 3];
            for (std::size_t c = 0; c < 3; ++c)
                pixels[3 * pixel + c] = static_cast<std::uint8_t>(pixels[4 * pixel + c] * light / 255);
        }
        pixels.resize(3 * count);
    }

    jpeg_decompress_struct m_info{};
    jpeg_error_mgr m_errors{};
    jpeg_progress_mgr m_progress{};
    bool m_endedEarly = false;
};

} // namespace

Decoded decodeJpeg(std::string_view bytes, const Wanted& wanted)
{
    try {
        return JpegReader(bytes).read(wanted, true);
    } catch (const IrregularJpeg&) {
        return JpegReader(bytes).read(wanted, false);
    }
}

JpegHeader readJpegHeader(std::string_view bytes)
{
    return JpegReader(bytes).header();
}

std::string encodeJpeg(const Image& image)
{
    constexpr int quality = 92;
    jpeg_compress_struct info{};
    jpeg_error_mgr errors{};
    info.err = jpeg_std_error(&errors);
    errors.error_exit = [](j_common_ptr failed) { throw Error("the JPEG cannot be made: " + messageOf(failed)); };
    jpeg_create_compress(&info);
    const std::unique_ptr<jpeg_compress_struct, decltype(&jpeg_destroy_compress)> cleanUp(&info, jpeg_destroy_compress);
    info.image_width = image.size.width;
    info.image_height = image.size.height;
    info.input_components = 3;
    info.in_color_space = JCS_RGB;
    jpeg_set_defaults(&info);
    jpeg_set_quality(&info, quality, TRUE);

    unsigned char* bytes = nullptr;
    unsigned long count = 0;
    jpeg_mem_dest(&info, &bytes, &count);
    jpeg_start_compress(&info, TRUE);
    while (info.next_scanline < info.image_height) {
        auto* row = const_cast<JSAMPROW>(&image.pixels[std::size_t{3} * info.next_scanline * info.image_width]);
        jpeg_write_scanlines(&info, &row, 1);
    }
    jpeg_finish_compress(&info);
    const std::unique_ptr<unsigned char, decltype(&std::free)> owned(bytes, std::free);
    return {reinterpret_cast<const char*>(bytes), count};
}

} // namespace weedscope::imaging
