#include "ui/dialogs/normalisation_dialog.h"

#include "engine/core/error.h"
#include "engine/model/loading.h"
#include "engine/model/normalisation.h"
#include "ui/session/paths.h"
#include "ui/widgets/labels.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>

namespace weedscope::ui {
namespace {

constexpr const char* settingsKey = "normalisations";

} // namespace

NormalisationDialog::NormalisationDialog(const QString& file, bool required, const QString& earlier, QWidget* parent)
    : QDialog(parent)
    , m_kinds(new QComboBox)
    , m_numbers(new QLineEdit)
    , m_formula(plainLabel({}))
{
    setWindowTitle(tr("Pixel scaling"));
    m_kinds->setObjectName("normalisations");
    m_kinds->setPlaceholderText(tr("Choose one"));
    if (!required)
        m_kinds->addItem(tr("As the file says, or else 0 to 1"), QString(""));
    m_kinds->addItem(tr("ImageNet's mean and deviation (torchvision, timm)"), "imagenet");
    m_kinds->addItem(tr("0 to 1 (Brevitas, YOLO)"), "unit");
    m_kinds->addItem(tr("−1 to 1 (Keras MobileNet and Inception)"), "signed");
    m_kinds->addItem(tr("0 to 255 (Keras EfficientNet)"), "raw");
    m_kinds->addItem(tr("Caffe's means, blue first (Keras ResNet and VGG)"), "caffe");
    m_kinds->addItem(tr("Another mean and deviation"));
    m_numbers->setObjectName("normalisationNumbers");
    m_numbers->setPlaceholderText("124,116,104/58,57,57");
    m_kinds->setCurrentIndex(earlier.isEmpty() ? (required ? -1 : 0) : m_kinds->findData(earlier));
    if (!earlier.isEmpty() && m_kinds->currentIndex() < 0) {
        m_kinds->setCurrentIndex(m_kinds->count() - 1);
        m_numbers->setText(earlier);
    }
    m_formula->setMinimumHeight(2 * fontMetrics().lineSpacing());
    m_formula->setAlignment(Qt::AlignTop);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    m_accept = buttons->button(QDialogButtonBox::Ok);
    auto* form = new QFormLayout(this);
    form->addRow(plainLabel(tr("How were pixels scaled when %1 was trained? The wrong choice gives wrong names with no "
                               "other sign, so look in the network's description.")
                                .arg(QFileInfo(file).fileName())));
    form->addRow(tr("&Scaling"), m_kinds);
    form->addRow(tr("&Mean/deviation"), m_numbers);
    form->addRow(m_formula);
    form->addRow(buttons);
    connect(m_kinds, &QComboBox::currentIndexChanged, this, &NormalisationDialog::showState);
    connect(m_numbers, &QLineEdit::textChanged, this, &NormalisationDialog::showState);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    showState();
}

QString NormalisationDialog::normalisation() const
{
    return m_numbers->isEnabled() ? m_numbers->text().trimmed() : m_kinds->currentData().toString();
}

void NormalisationDialog::showState()
{
    m_numbers->setEnabled(m_kinds->currentIndex() == m_kinds->count() - 1);
    m_accept->setEnabled(m_kinds->currentIndex() >= 0);
    m_formula->clear();
    if (normalisation().isEmpty() && !m_numbers->isEnabled())
        return;
    try {
        m_formula->setText(
            tr("The network gets %1.")
                .arg(QString::fromStdString(Normalisation::parse(normalisation().toStdString()).formula())));
    } catch (const Error&) {
        m_formula->setText(tr("Give the means of red, green and blue, a slash, and their deviations."));
        m_accept->setEnabled(false);
    }
}

std::string rememberedNormalisation(const QSettings& settings, const QString& file)
{
    return settings.value(settingsKey).toMap().value(file).toString().toStdString();
}

bool settleNormalisation(QSettings& settings, const QString& file, bool always, QWidget* parent)
{
    const NormalisationNeed need = normalisationNeedOf(toPath(file));
    const bool required = need == NormalisationNeed::Required;
    QString answer =
        need == NormalisationNeed::None ? QString() : QString::fromStdString(rememberedNormalisation(settings, file));
    if (need != NormalisationNeed::None && (always || (required && answer.isEmpty()))) {
        NormalisationDialog dialog(file, required, answer, parent);
        if (dialog.exec() != QDialog::Accepted)
            return false;
        answer = dialog.normalisation();
    }
    rememberNormalisation(settings, file, answer.toStdString());
    return true;
}

void rememberNormalisation(QSettings& settings, const QString& file, const std::string& normalisation)
{
    QVariantMap remembered = settings.value(settingsKey).toMap();
    if (normalisation.empty())
        remembered.remove(file);
    else
        remembered[file] = QString::fromStdString(normalisation);
    settings.setValue(settingsKey, remembered);
}

} // namespace weedscope::ui
