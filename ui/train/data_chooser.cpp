#include "ui/train/data_chooser.h"

#include "storage/labels/labelled_photos.h"
#include "storage/labels/reviewed_photos.h"
#include "ui/plots/drawing.h"
#include "ui/session/paths.h"
#include "ui/session/session.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/labels.h"

#include <QFileDialog>
#include <QHeaderView>
#include <QPushButton>
#include <QSettings>
#include <QStyle>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace weedscope::ui {
namespace {

enum Choice : std::uint8_t { Nothing, Reviews, File, AskForFolders, AskForTable };

/// One to learn from, and one to check.
constexpr int fewestExamples = 2;
/// Below this, a class gets one or two validation photos.
constexpr int fewExamples = 20;

/// Asks for a few rows only, so that the form scrolls no sooner than it must.
class ShortTree : public QTreeWidget {
    [[nodiscard]] QSize sizeHint() const override { return {0, 7 * fontMetrics().height()}; }
};

bool isProject(const QString& source)
{
    return source.endsWith(projectExtension) && !QFileInfo(source).isDir();
}

QString someOf(const QStringList& names)
{
    constexpr int most = 3;
    return names.size() <= most
               ? QLocale().createSeparatedList(names)
               : DataChooser::tr("%2 and %L1 more").arg(names.size() - most).arg(names.first(most).join(", "));
}

} // namespace

struct DataChooser::Counts {
    std::vector<std::string> classes;
    std::vector<int> examples;
    std::vector<Failure> failures;
};

DataChooser::DataChooser(Session& session, QSettings& settings)
    : m_session(session)
    , m_settings(settings)
    , m_sources(narrowCombo("trainingData"))
    , m_askForImages(new QPushButton(tr("Its photos are elsewhere…")))
    , m_classes(new ShortTree)
    , m_note(plainLabel({}))
    , m_file(settings.value("train/data").toString())
{
    m_sources->setAccessibleName(tr("Photos to learn from"));
    m_classes->setObjectName("trainingClasses");
    m_classes->setAccessibleName(tr("Examples of each class"));
    m_classes->setHeaderLabels({tr("Class"), tr("Examples")});
    m_classes->setRootIsDecorated(false);
    m_classes->setUniformRowHeights(true);
    m_classes->setSelectionMode(QAbstractItemView::NoSelection);
    m_classes->header()->setStretchLastSection(false);
    m_classes->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_note->setObjectName("dataNote");
    m_note->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_sources);
    layout->addWidget(m_askForImages);
    layout->addWidget(m_classes, 1);
    layout->addWidget(m_note);
    setFocusProxy(m_sources);

    connect(m_sources, &QComboBox::activated, this, &DataChooser::takeChoice);
    connect(m_askForImages, &QPushButton::clicked, this, [this] {
        m_images = QFileDialog::getExistingDirectory(this, tr("Choose the folder of the CSV's photos"),
                                                     QFileInfo(m_file).path());
        count();
    });
    connect(&m_lane, &Lane::failed, this, [this](const QString& reason) {
        m_classes->clear();
        showNote(reason, false);
    });
    connect(&session, &Session::projectChanged, this, &DataChooser::count);
    connect(&session.undoStack(), &QUndoStack::indexChanged, this, &DataChooser::count);
    if (!QFileInfo::exists(m_file))
        m_file.clear();
}

QString DataChooser::source() const
{
    return m_fromProject && m_session.project() != nullptr ? toText(m_session.file()) : m_file;
}

QStringList DataChooser::arguments() const
{
    if (source().isEmpty())
        return {};
    return source() == m_file && !m_images.isEmpty() ? QStringList{m_file, "--images", m_images}
                                                     : QStringList{source()};
}

void DataChooser::choose(const QString& source)
{
    if (!source.isEmpty()) {
        m_file = QFileInfo(source).absoluteFilePath();
        m_settings.setValue("train/data", m_file);
        m_fromProject = false;
        m_images.clear();
    }
    count();
}

void DataChooser::takeChoice()
{
    const int choice = m_sources->currentData().toInt();
    const QString start = QFileInfo(m_file).path();
    if (choice == AskForFolders) {
        choose(QFileDialog::getExistingDirectory(this, tr("Choose the folder of class folders"), start));
    } else if (choice == AskForTable) {
        choose(QFileDialog::getOpenFileName(this, tr("Choose the labels"), start,
                                            tr("Tables (*.csv *.tsv *.txt);;All files (*)")));
    } else {
        m_fromProject = choice != File;
        count();
    }
}

void DataChooser::listSources()
{
    Choices choices;
    if (m_session.project() != nullptr)
        choices.emplace_back(tr("This project's reviews and labels"), Reviews);
    if (!m_file.isEmpty())
        choices.emplace_back(QFileInfo(m_file).fileName(), File);
    if (choices.isEmpty())
        choices.emplace_back(tr("Choose the photos"), Nothing);
    choices << Choices{{tr("A folder of class folders…"), AskForFolders}, {tr("A CSV of labels…"), AskForTable}};
    setChoices(*m_sources, choices, source() == m_file ? File : Reviews);
    m_sources->setToolTip(source().isEmpty() ? QString() : Qt::convertFromPlainText(source()));
    m_askForImages->setVisible(QFileInfo(source()).isFile() && !isProject(source()));
}

void DataChooser::showEvent(QShowEvent* /*event*/)
{
    count();
}

DataChooser::Counts DataChooser::countClasses(const std::filesystem::path& source, const std::filesystem::path& images,
                                              const std::stop_token& stop)
{
    const auto countsOf = [](const auto& labelled) {
        Counts counts{labelled.classes, std::vector<int>(labelled.classes.size()), {}};
        for (const auto& photo : labelled.photos)
            ++counts.examples[photo.label];
        return counts;
    };
    if (isProject(toText(source)))
        return countsOf(readReviewedPhotos(source));
    const LabelledPhotos labelled = readLabelledPhotos(source, images, {}, stop);
    Counts counts = countsOf(labelled);
    counts.failures = labelled.failures;
    return counts;
}

void DataChooser::count()
{
    if (!isVisible())
        return;
    listSources();
    m_classes->clear();
    const QStringList chosen = arguments();
    if (chosen.isEmpty()) {
        m_lane.supersede([](const Progress& /*progress*/) { return [] {}; });
        showNote(tr("Sort photos into a folder for each class, list them in a CSV, or review some in a project."),
                 false);
        return;
    }
    showNote(tr("Counting…"), false);
    m_lane.supersede([this, chosen](const Progress& progress) {
        return [this, counts = countClasses(toPath(chosen[0]), toPath(chosen.value(2)), progress.stop)] {
            showCounts(counts);
        };
    });
}

void DataChooser::showCounts(const Counts& counts)
{
    QStringList tooSmall;
    QStringList small;
    int total = 0;
    for (std::size_t label = 0; label < counts.classes.size(); ++label) {
        const int examples = counts.examples[label];
        auto* item = new QTreeWidgetItem(m_classes, {toQt(counts.classes[label]), QLocale().toString(examples)});
        item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
        total += examples;
        if (examples < fewExamples) {
            (examples < fewestExamples ? tooSmall : small) << item->text(0);
            item->setIcon(1, style()->standardIcon(examples < fewestExamples ? QStyle::SP_MessageBoxCritical
                                                                             : QStyle::SP_MessageBoxWarning));
        }
    }
    QStringList notes = {tr("Examples: %L1; classes: %L2.").arg(total).arg(counts.classes.size())};
    if (counts.classes.size() < 2)
        notes << tr("Training needs two classes or more. Add one for the plants and ground around the weed.");
    else if (!tooSmall.isEmpty())
        notes << tr("Too few of %1, which will be left out: a class needs one example to learn from and one to check.")
                     .arg(someOf(tooSmall));
    else if (!small.isEmpty())
        notes << tr("A class is learnt poorly from fewer than %1 examples: %2.").arg(fewExamples).arg(someOf(small));
    if (!counts.failures.empty())
        notes << tr("Files left out: %L1, such as %2.")
                     .arg(counts.failures.size())
                     .arg(toText(counts.failures[0].file.filename()) + ": " + toQt(counts.failures[0].reason));
    showNote(notes.join(' '), std::ssize(counts.classes) - tooSmall.size() >= 2);
}

void DataChooser::showNote(const QString& note, bool usable)
{
    m_note->setText(note);
    m_usable = usable;
    Q_EMIT changed();
}

} // namespace weedscope::ui
