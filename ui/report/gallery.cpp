#include "ui/report/gallery.h"

#include "storage/export/photo_files.h"
#include "storage/survey/summary.h"
#include "ui/photos/cutting.h"
#include "ui/plots/overlays.h"

#include <map>

namespace weedscope::ui {
namespace {

constexpr int columns = 5;
constexpr double gap = 10;
constexpr double cardWidth = (Pages::width + gap) / columns - gap;

class Gallery {
    Q_DECLARE_TR_FUNCTIONS(Gallery)

public:
    Gallery(Pages& pages, const Survey& survey, const Progress& progress)
        : m_pages(pages)
        , m_survey(survey)
        , m_progress(progress)
    {
    }

    void addFrames(const Records& records)
    {
        constexpr std::size_t most = 6;
        std::map<std::uint32_t, int> weedTiles;
        for (const RecordRef ref : records)
            if (const Record& record = m_survey.record(ref); !record.box.isWhole())
                weedTiles[ref.photo] += m_survey.species()[record.label()].isWeed && !m_survey.isUnsure(record) ? 1 : 0;
        Records frames;
        for (const auto& [photo, count] : weedTiles)
            frames.push_back({photo, 0});
        if (frames.empty())
            return;
        std::ranges::stable_sort(frames, std::greater(), [&](RecordRef ref) { return weedTiles[ref.photo]; });
        frames.resize(std::min(most, frames.size()));
        m_pages.heading(tr("Cover in large photos"), 480);
        m_pages.paragraph((frames.size() < weedTiles.size()
                               ? tr("The %L1 of %L2 with most weeds. ").arg(frames.size()).arg(weedTiles.size())
                               : QString()) +
                              tr("Tiles and boxes with a weed are tinted in its colour; a dotted one is unsure."),
                          Ink().muted());
        const std::vector<QImage> pictures = load(frames, 1600, true);
        QPainter& painter = m_pages.painter();
        for (std::size_t i = 0; i < frames.size(); ++i) {
            const Size size = m_survey.photo(frames[i]).facts.size;
            const QSizeF shown =
                QSizeF(size.width, size.height).scaled(Pages::width, 380, Qt::KeepAspectRatio).expandedTo({160, 20});
            const QRectF strip = m_pages.take(
                shown.height() + legendHeight(painter, coverLegend(m_survey, frames[i].photo), shown.width()) + 36);
            drawLine(painter, {strip.topLeft(), QSizeF(Pages::width, 20)}, nameOf(frames[i]), Ink().text, Qt::AlignLeft,
                     Qt::ElideMiddle);
            drawTiledPhoto(painter, {strip.topLeft() + QPointF(0, 22), shown}, pictures[i], m_survey, frames[i].photo);
        }
    }

    void addGroup(const QString& name, Records records, std::size_t most)
    {
        const std::size_t all = records.size();
        std::ranges::stable_sort(records, std::greater(), [&](RecordRef ref) {
            return std::pair(m_survey.record(ref).isReviewed(), m_survey.record(ref).confidence);
        });
        records.resize(std::min(all, most));
        m_pages.heading(name, cardWidth + 90);
        if (records.size() < all)
            m_pages.paragraph(tr("%L1 of %L2: the reviewed first, then the surest.").arg(records.size()).arg(all),
                              Ink().muted());
        // A few rows at a time, so that memory does not grow with the report.
        constexpr std::size_t batch = 8UL * columns;
        for (std::size_t first = 0; first < records.size(); first += batch) {
            const auto some = std::span(records).subspan(first, std::min(batch, records.size() - first));
            const std::vector<QImage> pictures = load({some.begin(), some.end()}, 400, false);
            for (std::size_t row = 0; row < some.size(); row += columns)
                addRow(some.subspan(row, std::min<std::size_t>(columns, some.size() - row)),
                       std::span(pictures).subspan(row));
        }
    }

    std::vector<Failure> failures;

private:
    [[nodiscard]] QString nameOf(RecordRef ref) const { return toQt(m_survey.photo(ref).file.substr(m_rootLength)); }

    std::vector<QImage> load(const Records& records, int side, bool whole)
    {
        std::vector<QImage> pictures(records.size());
        const std::vector<Failure> failed = forEachPhoto(
            m_survey, records, m_progress, [&](const SurveyPhoto& photo, std::span<const std::size_t> places) {
                std::vector<Box> boxes;
                for (const std::size_t place : places)
                    boxes.push_back(whole ? Box() : m_survey.record(records[place]).box);
                for (auto place = places.begin();
                     QImage & picture : cutPictures(photo.file, photo.facts.hash, boxes, side))
                    pictures[*place++] = std::move(picture);
            });
        std::ranges::copy_if(failed, std::back_inserter(failures),
                             [&](const Failure& each) { return std::ranges::count(failures, each) == 0; });
        return pictures;
    }

    void addRow(std::span<const RecordRef> records, std::span<const QImage> pictures)
    {
        constexpr double line = 13;
        const bool noted =
            std::ranges::any_of(records, [&](RecordRef ref) { return !m_survey.record(ref).note.empty(); });
        QRectF card(m_pages.take(cardWidth + (noted ? 7 : 4) * line + 8).topLeft(), QSizeF(cardWidth, cardWidth));
        QPainter& painter = m_pages.painter();
        const PainterState state(painter);
        const QFont font = painter.font();
        for (std::size_t place = 0; const RecordRef ref : records) {
            const Record& record = m_survey.record(ref);
            const QImage& picture = pictures[place++];
            painter.setFont(scaled(font, 0.8));
            painter.fillRect(card, Ink().shade());
            if (picture.isNull())
                drawLine(painter, card, tr("Photo not available"), Ink().muted(), Qt::AlignHCenter);
            else
                painter.drawImage(fitted(picture.size(), card), picture);
            const bool unsure = m_survey.isUnsure(record);
            painter.fillRect(QRectF(card.left(), card.bottom(), cardWidth, 4),
                             unsure ? Ink().line() : colourOf(m_survey, record.label()));
            const auto row = [&](int number) {
                return QRectF(card.left(), card.bottom() + 7 + number * line, cardWidth, line);
            };
            const QString source = unsure ? tr("Model, unsure: %1") : tr("Model: %1");
            drawLine(painter, row(1),
                     record.isReviewed() ? tr("Reviewed") : source.arg(confidenceText(record.confidence)), Ink().text);
            drawLine(painter, row(2), nameOf(ref), Ink().muted(), Qt::AlignLeft, Qt::ElideLeft);
            painter.drawText(row(3) | row(5), Qt::TextWordWrap,
                             painter.fontMetrics().elidedText(toQt(record.note).simplified(), Qt::ElideRight,
                                                              static_cast<int>(2.4 * cardWidth)));
            painter.setFont(scaled(font, 0.8, true));
            const QString name = toQt(m_survey.nameOf(record.label()));
            drawLine(painter, row(0), unsure ? tr("Perhaps %1").arg(name) : name, Ink().text);
            card.translate(cardWidth + gap, 0);
        }
    }

    Pages& m_pages;
    const Survey& m_survey;
    const Progress& m_progress;
    std::size_t m_rootLength = m_survey.root().size();
};

} // namespace

std::vector<Failure> addGallery(Pages& pages, const Survey& survey, const Records& records,
                                std::optional<int> perSpecies, const Progress& progress)
{
    constexpr int few = 100;
    const int most = perSpecies.value_or(records.size() <= few ? few : 2 * columns);
    if (most == 0)
        return {};
    Gallery gallery(pages, survey, progress);
    gallery.addFrames(records);
    std::vector<Records> bySpecies(survey.species().size());
    Records unsure;
    for (const RecordRef ref : records)
        (survey.isUnsure(survey.record(ref)) ? unsure : bySpecies[survey.record(ref).label()]).push_back(ref);
    for (const SpeciesId species : listedSpecies(survey))
        if (!bySpecies[species].empty())
            gallery.addGroup(toQt(survey.nameOf(species)), std::move(bySpecies[species]), most);
    if (!unsure.empty())
        gallery.addGroup(Gallery::tr("Unsure"), std::move(unsure), most);
    return gallery.failures;
}

} // namespace weedscope::ui
