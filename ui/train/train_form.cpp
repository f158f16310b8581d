#include "ui/train/train_form.h"

#include "engine/model/library.h"
#include "ui/session/model_list.h"
#include "ui/session/paths.h"
#include "ui/train/advanced_options.h"
#include "ui/train/data_chooser.h"
#include "ui/train/training.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/labels.h"

#include <QAbstractItemView>
#include <QDir>
#include <QGridLayout>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRadioButton>
#include <QRegularExpression>
#include <QScrollArea>
#include <QStyle>
#include <QToolButton>

namespace weedscope::ui {
namespace {

constexpr const char* usualArchitecture = "deepweeds";
constexpr int aboutRole = Qt::UserRole + 1;

QString fileFor(const QString& name)
{
    return toText(userModelFolder() / toPath(name + ".onnx"));
}

} // namespace

TrainForm::TrainForm(Session& session, const ModelList& models, const Training& training, QSettings& settings)
    : m_modelList(models)
    , m_training(training)
    , m_data(new DataChooser(session, settings))
    , m_fineTune(new QRadioButton(tr("Fine-tune")))
    , m_models(narrowCombo("baseModels"))
    , m_architectures(narrowCombo("architectures"))
    , m_about(plainLabel({}))
    , m_name(new QLineEdit)
    , m_advanced(new AdvancedOptions(models))
    , m_command(new QPlainTextEdit)
    , m_obstacle(plainLabel({}))
    , m_start(new QPushButton(style()->standardIcon(QStyle::SP_MediaPlay), tr("&Start training")))
{
    m_command->setObjectName("trainingCommand");
    m_command->setAccessibleName(tr("The same as a command"));
    m_command->setToolTip(m_command->accessibleName());
    m_command->setPlaceholderText(m_command->accessibleName());
    m_command->setReadOnly(true);
    m_command->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    m_command->setFixedHeight(4 * fontMetrics().lineSpacing() + 12);
    m_obstacle->setObjectName("trainingObstacle");
    m_start->setObjectName("startTraining");
    m_start->setMinimumHeight(2 * fontMetrics().height());

    auto* scroll = new QScrollArea;
    scroll->setWidget(makeChoices());
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroll->setFocusPolicy(Qt::NoFocus);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 6, 0);
    layout->addWidget(scroll, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_obstacle, m_start, m_command})
        layout->addWidget(widget);
    setFixedWidth(22 * fontMetrics().height());
    setFocusProxy(m_data);

    listArchitectures();
    listModels();
    offerUnusedName();
    connect(&models, &ModelList::changed, this, &TrainForm::listModels);
    connect(&models, &ModelList::changed, this, &TrainForm::showState);
    connect(&training, &Training::stateChanged, this, [this] {
        if (m_training.state() == Training::State::Finished)
            offerUnusedName();
        showState();
    });
    connect(m_data, &DataChooser::changed, this, &TrainForm::showState);
    connect(m_advanced, &AdvancedOptions::changed, this, &TrainForm::showState);
    connect(m_fineTune, &QRadioButton::toggled, this, &TrainForm::showState);
    connect(m_name, &QLineEdit::textChanged, this, &TrainForm::showState);
    for (const QComboBox* box : {m_models, m_architectures})
        connect(box, &QComboBox::currentIndexChanged, this, &TrainForm::showState);
    connect(m_start, &QPushButton::clicked, this, &TrainForm::startWanted);
    showState();
}

QWidget* TrainForm::makeChoices()
{
    auto* fromNothing = new QRadioButton(tr("From nothing"));
    fromNothing->setObjectName("fromNothing");
    m_fineTune->setObjectName("fineTune");
    m_fineTune->setChecked(true);
    m_models->setAccessibleName(tr("The model to fine-tune"));
    m_architectures->setAccessibleName(tr("Architecture"));
    m_name->setObjectName("modelName");
    m_name->setMaxLength(60);
    m_name->setAcceptDrops(false);
    auto* nameLabel = new QLabel(tr("Name"));
    nameLabel->setBuddy(m_name);
    auto* more = new QToolButton;
    more->setObjectName("advancedOptions");
    more->setText(tr("Advanced options"));
    more->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    more->setArrowType(Qt::RightArrow);
    more->setAutoRaise(true);
    more->setCheckable(true);
    connect(more, &QToolButton::toggled, this, [this, more](bool open) {
        more->setArrowType(open ? Qt::DownArrow : Qt::RightArrow);
        m_advanced->setVisible(open);
    });

    auto* choices = new QWidget;
    auto* layout = new QVBoxLayout(choices);
    layout->setContentsMargins({});
    layout->addWidget(headingLabel(tr("Photos to learn from"), 1));
    layout->addWidget(m_data, 1);
    layout->addWidget(headingLabel(tr("The new model"), 1));
    auto* grid = new QGridLayout;
    layout->addLayout(grid);
    grid->setColumnStretch(1, 1);
    grid->addWidget(m_fineTune, 0, 0);
    grid->addWidget(m_models, 0, 1);
    grid->addWidget(fromNothing, 1, 0);
    grid->addWidget(m_architectures, 1, 1);
    grid->addWidget(m_about, 2, 0, 1, 2);
    grid->addWidget(nameLabel, 3, 0);
    grid->addWidget(m_name, 3, 1);
    layout->addWidget(more);
    layout->addWidget(m_advanced);
    m_advanced->hide();
    return choices;
}

void TrainForm::listArchitectures()
{
    const QDir folder(toText(resourceFolder() / "architectures"));
    for (const QFileInfo& info : folder.entryInfoList({"*.json"}, QDir::Files, QDir::Name)) {
        QFile file(info.filePath());
        const QJsonObject described =
            QJsonDocument::fromJson(file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray()).object();
        const QString name = info.completeBaseName();
        m_architectures->addItem(described["title"].toString(name), name);
        m_architectures->setItemData(m_architectures->count() - 1,
                                     tr("%3 Usually %1 pixels and %2 epochs.")
                                         .arg(described["size"].toInt())
                                         .arg(described["epochs"].toInt())
                                         .arg(described["about"].toString()),
                                     aboutRole);
    }
    m_architectures->setMaxVisibleItems(20);
    m_architectures->view()->setMinimumWidth(m_architectures->view()->sizeHintForColumn(0) + 30);
    m_architectures->setCurrentIndex(std::max(0, m_architectures->findData(usualArchitecture)));
}

void TrainForm::listModels()
{
    setChoices(*m_models, m_modelList.choices(), m_models->currentData());
}

void TrainForm::offerUnusedName()
{
    static const QRegularExpression numbered(R"(-\d+$)");
    const QString stem = name().isEmpty() ? "my-weeds" : name().remove(numbered);
    QString unused = name().isEmpty() ? stem : name();
    for (int number = 2; QFile::exists(fileFor(unused)) || QFile::exists(fileFor(unused) + ".checkpoint"); ++number)
        unused = QString("%2-%1").arg(number).arg(stem);
    m_name->setText(unused);
}

QString TrainForm::name() const
{
    const QString typed = m_name->text().trimmed();
    return typed.endsWith(".onnx") ? typed.section('.', 0, -2) : typed;
}

QStringList TrainForm::arguments() const
{
    const QComboBox* start = m_fineTune->isChecked() ? m_models : m_architectures;
    QStringList arguments = m_data->arguments() << "--out" << fileFor(name());
    if (start->currentIndex() >= 0)
        arguments << (start == m_models ? "--from" : "--arch") << start->currentData().toString();
    return arguments + m_advanced->arguments();
}

QString TrainForm::obstacle() const
{
    if (!Training::isInstalled())
        return tr("The trainer, weedscope-train, is not installed beside this program.");
    if (userModelFolder().empty())
        return tr("There is no home folder to keep the model in.");
    if (m_training.state() == Training::State::Running)
        return {};
    if (name().isEmpty())
        return tr("Give the new model a name.");
    if (name().contains('/') || name().startsWith('.') || name().startsWith('-'))
        return tr("A name cannot hold a slash, or start with a dot or a dash.");
    if (m_modelList.find(name()) != nullptr || QFile::exists(fileFor(name())))
        return tr("There is a model called %1 already; choose another name.").arg(name());
    return {};
}

void TrainForm::showState()
{
    const bool fineTuning = m_fineTune->isChecked();
    m_models->setEnabled(fineTuning);
    m_architectures->setEnabled(!fineTuning);
    m_advanced->setFineTuning(fineTuning);
    m_about->setText(fineTuning ? tr("It keeps what it knows of plants, and learns your classes in place of its own. "
                                     "This needs fewer photos and less time.")
                                : m_architectures->currentData(aboutRole).toString());
    const QString why = obstacle();
    m_obstacle->setText(why);
    m_obstacle->setVisible(!why.isEmpty());
    m_start->setEnabled(why.isEmpty() && m_data->isUsable() && m_training.state() != Training::State::Running);
    const QString command = m_data->arguments().isEmpty() ? QString() : trainingCommand(arguments());
    if (command != m_command->toPlainText())
        m_command->setPlainText(command);
}

} // namespace weedscope::ui
