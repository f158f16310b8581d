#include "ui/review/loupe.h"

#include "engine/imaging/boxes.h"
#include "engine/imaging/tiles.h"
#include "ui/plots/overlays.h"

#include <QApplication>
#include <QWheelEvent>

#include <cmath>

namespace weedscope::ui {
namespace {

constexpr int usualSide = 1600;
constexpr int detailSide = 6144;

} // namespace

Loupe::Loupe(const Survey& survey) : m_survey(survey), m_pictures(usualSide, 40, 1), m_details(detailSide, 1, 1)
{
    setMinimumSize(260, 140);
    setAccessibleName(tr("The current photo"));
    for (const PictureCache* cache : {&m_pictures, &m_details})
        connect(cache, &PictureCache::arrived, this, qOverload<>(&QWidget::update));
}

void Loupe::showRecord(std::optional<RecordRef> record)
{
    if (std::exchange(m_record, record) != record)
        centreOnRecord();
    update();
}

void Loupe::setHeat(std::optional<HeatMap> heat)
{
    m_heat = std::move(heat);
    update();
}

void Loupe::setShowsTiles(bool shows)
{
    m_showsTiles = shows;
    update();
}

void Loupe::centreOnRecord()
{
    if (!isEmpty())
        look(m_zoom,
             placeOf(m_survey.record(*m_record).box, m_survey.photo(*m_record).facts.size, {0, 0, 1, 1}).center());
}

QRectF Loupe::photoFrame() const
{
    const Size photo = m_survey.photo(*m_record).facts.size;
    const QSizeF size = fitted(QSizeF(photo.width, photo.height), rect()).size() * m_zoom;
    const auto start = [](double room, double length, double centre) {
        return length <= room ? (room - length) / 2 : std::clamp(room / 2 - centre * length, room - length, 0.0);
    };
    return {QPointF(start(width(), size.width(), m_centre.x()), start(height(), size.height(), m_centre.y())), size};
}

void Loupe::look(double zoom, const QPointF& centre)
{
    m_zoom = std::clamp(zoom, 1.0, 64.0);
    m_centre = centre;
    setCursor(m_zoom > 1 ? Qt::OpenHandCursor : Qt::ArrowCursor);
    update();
}

void Loupe::zoomAt(const QPointF& point, double factor)
{
    if (isEmpty())
        return;
    const QRectF frame = photoFrame();
    factor = std::clamp(m_zoom * factor, 1.0, 64.0) / m_zoom;
    const QPointF centre = point + (QRectF(rect()).center() - point) / factor - frame.topLeft();
    look(m_zoom * factor, {centre.x() / frame.width(), centre.y() / frame.height()});
}

void Loupe::zoomBy(double factor)
{
    zoomAt(QRectF(rect()).center(), factor);
}

void Loupe::toggleZoom()
{
    if (isEmpty())
        return;
    const Box box = m_survey.record(*m_record).box;
    const QRectF place = placeOf(box, m_survey.photo(*m_record).facts.size, photoFrame());
    const double tile = std::max(place.width(), place.height());
    m_zoom = m_zoom > 1 ? 1 : box.isWhole() ? 3 : std::max(1.5, 0.7 * std::min(width(), height()) / tile);
    centreOnRecord();
}

// A painter takes only four pixels for each of its own, which makes leaves sparkle when it shrinks them far.
const QImage& Loupe::imageFor(const Picture& picture, const QRectF& frame)
{
    const QSize pixels = (frame.size() * devicePixelRatioF()).toSize();
    if (picture.image.width() < 2 * pixels.width())
        return picture.image;
    if (std::exchange(m_shrunkFrom, picture.image.cacheKey()) != picture.image.cacheKey() || m_shrunk.size() != pixels)
        m_shrunk = picture.image.scaled(pixels, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    return m_shrunk;
}

void Loupe::paintEvent(QPaintEvent* /*event*/)
{
    if (isEmpty())
        return;
    const SurveyPhoto& photo = m_survey.photo(*m_record);
    const QRectF frame = photoFrame();
    const Picture* picture = m_pictures.find(photo);
    if (picture == nullptr)
        return;
    QPainter painter(this);
    if (picture->image.isNull()) {
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, picture->problem);
        return;
    }
    const bool needsDetail =
        frame.width() * devicePixelRatioF() > picture->image.width() && photo.facts.size.width > picture->image.width();
    const Picture* detail = needsDetail ? m_details.find(photo) : nullptr;
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(frame, detail != nullptr && !detail->image.isNull() ? detail->image : imageFor(*picture, frame));

    const Box box = m_survey.record(*m_record).box;
    const QRectF place = placeOf(box, photo.facts.size, frame);
    painter.setRenderHint(QPainter::Antialiasing);
    if (m_heat)
        drawHeat(painter, place, *m_heat);
    else if (m_showsTiles)
        drawTiles(painter, frame, m_survey, photo);
    for (int edge = 4; !box.isWhole() && edge > 0; edge -= 2) {
        painter.setPen(QPen(edge == 4 ? Qt::black : Qt::white, edge));
        painter.drawRect(place);
    }
}

void Loupe::wheelEvent(QWheelEvent* event)
{
    zoomAt(event->position(), std::pow(1.25, event->angleDelta().y() / 120.0));
}

void Loupe::mousePressEvent(QMouseEvent* event)
{
    m_pressed = m_dragged = event->position();
}

void Loupe::mouseMoveEvent(QMouseEvent* event)
{
    if (isEmpty())
        return;
    const QRectF frame = photoFrame();
    const QPointF centre =
        QRectF(rect()).center() - frame.topLeft() + std::exchange(m_dragged, event->position()) - event->position();
    look(m_zoom, {centre.x() / frame.width(), centre.y() / frame.height()});
}

void Loupe::mouseReleaseEvent(QMouseEvent* event)
{
    if (isEmpty() || (event->position() - m_pressed).manhattanLength() > QApplication::startDragDistance())
        return;
    const Size size = m_survey.photo(*m_record).facts.size;
    // The smallest, since a found box may lie inside another.
    std::optional<RecordRef> picked;
    for (RecordRef tile{m_record->photo, 0}; m_survey.has(tile); ++tile.record) {
        const Box box = m_survey.record(tile).box;
        if (placeOf(box, size, photoFrame()).contains(event->position()) &&
            (!picked || areaOf(box) < areaOf(m_survey.record(*picked).box)))
            picked = tile;
    }
    if (picked)
        Q_EMIT tilePicked(*picked);
}

void Loupe::mouseDoubleClickEvent(QMouseEvent* /*event*/)
{
    toggleZoom();
    m_pressed = {-100, -100};
}

} // namespace weedscope::ui
