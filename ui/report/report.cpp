#include "ui/report/report.h"

#include "ui/plots/map_plot.h"
#include "ui/plots/matrix_plot.h"
#include "ui/plots/plot_file.h"
#include "ui/plots/reliability_plot.h"
#include "ui/plots/species_plot.h"
#include "ui/report/comparison_section.h"
#include "ui/report/gallery.h"

#include <QDate>
#include <QLocale>

#include <map>

namespace weedscope::ui {
namespace {

QString number(qint64 count)
{
    return QLocale().toString(count);
}

QString dayText(const QDate& day)
{
    return QLocale().toString(day, "d MMMM yyyy");
}

class Sections {
    Q_DECLARE_TR_FUNCTIONS(Report)

public:
    Sections(Pages& pages, const Survey& survey, const Report& report, const Records& records)
        : m_pages(pages)
        , m_survey(survey)
        , m_report(report)
        , m_records(records)
        , m_summary(summarise(survey, report.filter))
    {
    }

    void addSummary() const
    {
        m_pages.paragraph(tr("Weed survey"), Ink().muted(), 1.2);
        m_pages.paragraph(m_report.title, Ink().text, 2.4, true);
        const std::vector<std::string> days = daysOf(m_survey, m_records);
        const auto day = [](const std::string& iso) { return dayText(QDate::fromString(toQt(iso), Qt::ISODate)); };
        QString dates = tr("Report of %1.").arg(dayText(QDate::currentDate()));
        if (!days.empty())
            dates.prepend(days.size() == 1
                              ? tr("Photographed on %1. ").arg(day(days[0]))
                              : tr("Photographed from %1 to %2. ").arg(day(days.front()), day(days.back())));
        m_pages.paragraph(dates, Ink().muted());
        if (const std::string filter = describe(m_survey, m_report.filter); !filter.empty())
            m_pages.paragraph(tr("This covers only a part of the survey: %1.").arg(toQt(filter)));
        const QString photos = m_summary.tiles > 0 ? tr("photos, with %1 labels").arg(number(m_summary.records))
                                                   : tr("photos, %1 with a position").arg(number(m_summary.located));
        m_pages.figures({{number(m_summary.photos), photos},
                         {percentText(m_summary.weedCover), m_report.filter == Filter{m_report.filter.scope}
                                                                ? tr("weed cover in the photos")
                                                                : tr("cover of these weeds in all the photos")},
                         {number(m_summary.reviewed), tr("labels reviewed")},
                         {number(m_summary.unsure), tr("labels unsure and not yet reviewed")}});
    }

    void addSpecies() const
    {
        Summary found = m_summary;
        std::erase_if(found.species, [](const SpeciesTotal& total) { return total.records == 0; });
        m_pages.heading(tr("Species"), 100);
        addRow({tr("Species"), tr("Scientific name"), m_summary.tiles > 0 ? tr("Labels") : tr("Photos"), tr("Reviewed"),
                tr("Cover")},
               {});
        for (const SpeciesTotal& total : found.species) {
            const Species& species = m_survey.species()[total.species];
            addRow({toQt(species.name),
                    species.isWeed || !species.taxon.empty() ? toQt(species.taxon) : tr("not a weed"),
                    number(total.records), number(total.reviewed), percentText(total.cover)},
                   colourOf(m_survey, total.species));
        }
        if (m_summary.unsure > 0)
            addRow({tr("Unsure"),
                    tr("not counted as any species"),
                    number(m_summary.unsure),
                    {},
                    percentText(m_summary.unsureCover)},
                   Ink().paper);
        m_pages.skip(16);
        std::ranges::stable_sort(found.species, std::greater(), &SpeciesTotal::records);
        found.species.resize(std::min<std::size_t>(found.species.size(), 20));
        const SpeciesPlot plot(m_survey, found);
        const QRectF place = m_pages.take(22.0 * static_cast<double>(plot.bars.size()));
        plot(m_pages.painter(), place, {});
        m_pages.skip(6);
        m_pages.paragraph(tr("Cover is the share of the photos, or of their tiles or boxes, that show a species."),
                          Ink().muted(), 0.92);
    }

    void addMethod() const
    {
        m_pages.heading(tr("Model and engine"), 80);
        std::map<QString, qint64> uses;
        std::map<RunId, qint64> runs;
        for (const RecordRef ref : m_records)
            ++runs[m_survey.photo(ref).run];
        for (const auto& [id, count] : runs) {
            const Run& run = m_survey.run(id).run;
            const QString looked =
                !run.choice.finder.empty()
                    ? tr("on boxes found by colour (%1)").arg(toQt(run.choice.finder).replace(',', ", "))
                : run.choice.tileSide > 0 ? tr("in tiles of %1 pixels").arg(run.choice.tileSide)
                                          : tr("on whole photos");
            uses[tr("The model %1 (%2) on %3, %4")
                     .arg(toQt(run.modelName), toQt(run.modelHash).left(12), toQt(run.engineName), looked)] += count;
        }
        for (const auto& [use, count] : uses)
            m_pages.paragraph(tr("%1: %Ln label(s).", nullptr, static_cast<int>(count)).arg(use));
        m_pages.paragraph(tr("A label is the review where there is one, and otherwise the model's. The model is unsure "
                             "below a confidence of %1, and can name only the "
                             "species that it was trained on.")
                              .arg(confidenceText(m_survey.threshold())));
    }

    void addMaps(std::vector<std::string>& messages) const
    {
        if (m_summary.located == 0)
            return;
        addMap(tr("Map"), mapOf(MapMode::Species));
        if (const qint64 unlocated = m_summary.photos - m_summary.located; unlocated > 0)
            m_pages.paragraph(
                tr("Not on the map, for want of a position: %Ln photo(s).", nullptr, static_cast<int>(unlocated)),
                Ink().muted(), 0.92);
        if (!m_report.plan)
            return;
        const MapPlot treatment = mapOf(MapMode::Treatment);
        if (std::ranges::all_of(treatment.scenes, [](const MapScene& scene) { return scene.cells.empty(); })) {
            messages.push_back(tr("the treatment is left out. %1").arg(treatment.scenes[0].problem).toStdString());
        } else {
            addMap(tr("Treatment"), treatment);
            m_pages.paragraph(tr("Nothing is known of an unsurveyed cell: no photo shows it."), Ink().muted(), 0.92);
        }
    }

    void addAccuracy() const
    {
        const Evaluation evaluation = evaluate(m_survey, m_report.filter.scope, Truth::ReviewsAndLabels)[0];
        const Confusion& confusion = evaluation.confusion;
        const qint64 judged = confusion.accuracy().whole;
        if (judged == 0)
            return;
        const MatrixPlot plot(m_survey, evaluation, false);
        const double height = std::min(520, 130 + 34 * static_cast<int>(evaluation.classes.size()));
        m_pages.heading(tr("Accuracy of the model"), height + 150);
        m_pages.paragraph(
            tr("Judged on %1 of its answers: %2 against reviews and %3 against imported labels. Ranges are 95% "
               "confidence intervals.")
                .arg(number(judged), number(evaluation.reviews), number(judged - evaluation.reviews)) +
            (evaluation.reviews > 0
                 ? tr(" Where the doubtful photos were the ones reviewed, the model is better than this on the rest.")
                 : QString()));
        const auto figure = [](const Share& share, const QString& caption) {
            const auto [low, high] = share.interval();
            return std::pair(percentText(share.value()),
                             caption + (share.value() ? tr("\n%1 of %2; %3 to %4")
                                                            .arg(number(share.part), number(share.whole),
                                                                 percentText(low), percentText(high))
                                                      : QString()));
        };
        m_pages.figures({figure(confusion.accuracy(), tr("named rightly")),
                         figure(confusion.weedsMissed(evaluation.isWeed), tr("of weeds missed")),
                         figure(confusion.falseAlarms(evaluation.isWeed), tr("of other plants taken for weeds"))});
        const QRectF place = m_pages.take(height);
        plot(m_pages.painter(), place, {});
        addReliability(evaluation);
    }

private:
    void addReliability(const Evaluation& evaluation) const
    {
        constexpr QSizeF size(380, 300);
        m_pages.heading(tr("Reliability of its confidence"), size.height() + 60);
        m_pages.paragraph(tr("The model was unsure of %1 of those answers, and %2 of the rest are right. %3")
                              .arg(percentText(evaluation.unsure().value()), percentText(evaluation.sure.value()),
                                   ReliabilityPlot::explanation()));
        const QRectF place(m_pages.take(size.height()).topLeft(), size);
        ReliabilityPlot(evaluation.reliability, evaluation.unsureBelow)(m_pages.painter(), place, {});
    }

    void addRow(const std::array<QString, 5>& cells, const QColor& colour) const
    {
        constexpr std::array<double, 6> edges = {18, 220, 460, 535, 605, Pages::width};
        const QRectF row = m_pages.take(22);
        QPainter& painter = m_pages.painter();
        const PainterState state(painter);
        painter.fillRect(QRectF(row.bottomLeft(), QSizeF(row.width(), 0.7)),
                         colour.isValid() ? Ink().line() : Ink().muted());
        if (colour.isValid())
            drawSwatch(painter, {row.left(), row.top() + 6, 10, 10}, colour, {});
        QFont font = painter.font();
        for (std::size_t i = 0; i < cells.size(); ++i) {
            font.setItalic(i == 1 && colour.isValid());
            painter.setFont(font);
            drawLine(painter, {row.left() + edges[i], row.top(), edges[i + 1] - edges[i] - 2, row.height()}, cells[i],
                     colour.isValid() ? Ink().text : Ink().muted(), i < 2 ? Qt::AlignLeft : Qt::AlignRight);
        }
    }

    [[nodiscard]] MapPlot mapOf(MapMode mode) const
    {
        return {m_report.ground, mapScenes(m_survey, m_report.filter, m_report.ground,
                                           {mode, m_report.plan.value_or(TreatmentPlan()), m_report.days})};
    }

    void addMap(const QString& heading, const MapPlot& plot) const
    {
        const double height = m_report.plan ? 415 : 560;
        m_pages.heading(heading, height + 30);
        const QRectF place = m_pages.take(height);
        plot(m_pages.painter(), place, {});
        m_pages.skip(4);
    }

    Pages& m_pages;
    const Survey& m_survey;
    const Report& m_report;
    const Records& m_records;
    Summary m_summary;
};

} // namespace

std::vector<Failure> writeReport(const Survey& survey, const Report& report, const std::filesystem::path& file,
                                 const Progress& progress, std::vector<std::string>& messages)
{
    const Records records = select(survey, report.filter);
    std::vector<Failure> failures;
    writePdf(file, report.title, QPageSize::A4, [&](QPainter& painter, const std::function<void()>& newPage) {
        Pages pages(painter, newPage, report.title + " · weedscope");
        const Sections sections(pages, survey, report, records);
        sections.addSummary();
        sections.addSpecies();
        sections.addMethod();
        sections.addMaps(messages);
        sections.addAccuracy();
        if (report.comparison != nullptr)
            report.comparison->addTo(pages);
        failures = addGallery(pages, survey, records, report.photosPerSpecies, progress);
    });
    return failures;
}

} // namespace weedscope::ui
