#include "engine/video/pictures.h"

#include "engine/imaging/decoders.h"

namespace weedscope {
namespace video {
namespace {

using imaging::turned;

class JpegPicture : public Picture {
public:
    JpegPicture(std::string bytes, int orientation)
        : m_bytes(std::move(bytes))
        , m_header(imaging::readJpegHeader(m_bytes))
        , m_orientation(orientation)
    {
    }

    [[nodiscard]] Size size() const override { return turned(m_header.size, m_orientation); }

    [[nodiscard]] Photo decode(Size wanted) const override
    {
        Photo photo = imaging::decodeBytes(m_bytes, [&](Size /*full*/) { return turned(wanted, m_orientation); });
        photo.facts.size = size();
        photo.image = imaging::upright(std::move(photo.image), m_orientation);
        return photo;
    }

    [[nodiscard]] std::string jpeg() const override
    {
        return m_orientation == 1 && m_header.hasHuffmanTables ? m_bytes : Picture::jpeg();
    }

private:
    std::string m_bytes;
    imaging::JpegHeader m_header;
    int m_orientation;
};

class RawPicture : public Picture {
public:
    RawPicture(Size stored, std::function<Image(Size)> toRgb, int orientation)
        : m_stored(stored)
        , m_toRgb(std::move(toRgb))
        , m_orientation(orientation)
    {
    }

    [[nodiscard]] Size size() const override { return turned(m_stored, m_orientation); }

    [[nodiscard]] Photo decode(Size wanted) const override
    {
        const int reduction = imaging::reductionFor(size(), wanted);
        const Size reduced{(m_stored.width + reduction - 1) / reduction, (m_stored.height + reduction - 1) / reduction};
        return {{{}, size(), {}, {}}, imaging::upright(m_toRgb(reduced), m_orientation)};
    }

private:
    Size m_stored;
    std::function<Image(Size)> m_toRgb;
    int m_orientation;
};

} // namespace

std::shared_ptr<const Picture> jpegPicture(std::string bytes, int orientation)
{
    return std::make_shared<JpegPicture>(std::move(bytes), orientation);
}

std::shared_ptr<const Picture> rawPicture(Size stored, std::function<Image(Size)> toRgb, int orientation)
{
    return std::make_shared<RawPicture>(stored, std::move(toRgb), orientation);
}

} // namespace video

std::string Picture::jpeg() const
{
    return imaging::encodeJpeg(rgb(size()));
}

Image Picture::rgb(Size wanted) const
{
    return imaging::resized(decode(wanted).image, wanted);
}

std::shared_ptr<const Picture> pictureOf(Image image)
{
    const Size size = image.size;
    return video::rawPicture(size, [whole = std::move(image)](Size /*wanted*/) { return whole; });
}

} // namespace weedscope
