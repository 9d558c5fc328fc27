"""Every setting comes from the environment, with defaults that are safe on one machine."""

import os
from importlib.resources import files
from pathlib import Path
from typing import Any

import dj_database_url
from csp.constants import NONE, SELF, UNSAFE_INLINE
from django.conf import global_settings

from diarize_web.environment import number, one_of, public_url, service_url, time_zone
from diarize_web.secret_key import stored_secret

BASE_DIR = Path(__file__).resolve().parent.parent
IS_CHECKOUT = (BASE_DIR / "pyproject.toml").exists() and (BASE_DIR / "manage.py").exists()
# Never relative to the current folder, or two commands would work on different data.
DEFAULT_DATA_DIR = BASE_DIR / "data" if IS_CHECKOUT else "~/.local/share/diarize-web"
DATA_DIR = Path(os.environ.get("DIARIZE_DATA") or DEFAULT_DATA_DIR).expanduser().resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

DEBUG = False
SECRET_KEY = os.environ.get("DIARIZE_SECRET_KEY") or stored_secret(DATA_DIR / "secret_key")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *os.environ.get("DIARIZE_HOSTS", "").replace(",", " ").split()]

INSTALLED_APPS = [
    "diarize_web.teams",
    "diarize_web.recordings",
    "diarize_web.jobs",
    "diarize_web.runs",
    "diarize_web.review",
    "diarize_web.transcripts",
    "diarize_web.operations",
    "diarize_web.pages",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "ninja",
]
MIDDLEWARE = [
    "diarize_web.pages.health.HealthCheck",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "diarize_web.pages.admission.Admission",
    "diarize_web.once.Once",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "diarize_web.teams.sign_in.SignInRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "diarize_web.pages.refusals.RefusalPages",
]
ROOT_URLCONF = "diarize_web.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # Django and allauth look their pages up by fixed names, which `overrides` keeps inside our one folder.
        "DIRS": [BASE_DIR / "templates", BASE_DIR / "templates/diarize_web/overrides"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
TIME_ZONE = time_zone()
USE_I18N = False

# The public address

_public = public_url()
PUBLIC_URL = _public.geturl()
if PUBLIC_URL:
    ALLOWED_HOSTS.append(_public.netloc.removesuffix(f":{_public.port}"))
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if _public.scheme == "https":  # so a proxy is in front, and its headers can be believed
    ALLAUTH_TRUSTED_PROXY_COUNT = int(number("DIARIZE_PROXIES", 1))
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = _public.netloc
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    SILENCED_SYSTEM_CHECKS = ["security.W021"]  # joining browsers' HSTS preload list is for the domain's owner

# Data

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES: dict[str, Any] = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "diarize.sqlite3"}}
if database_url := service_url("DATABASE"):
    DATABASES["default"] = dj_database_url.parse(database_url)
DATABASES["default"] |= {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # Readers never wait, and writers queue for the lock instead of failing to upgrade to it.
    DATABASES["default"]["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    }
else:
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
CACHES = {
    # Comparisons of labels, which hold names and so are kept in memory only.
    "verdicts": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "TIMEOUT": 3600},
    # For failed sign-ins and the replies to forms: every web process shares it, and it works while Redis is down.
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
}

MEDIA_ROOT = DATA_DIR / "files"
S3_BUCKET = os.environ.get("DIARIZE_S3_BUCKET", "")
if S3_BUCKET:
    from botocore.config import Config

    STORAGES = global_settings.STORAGES | {"default": {"BACKEND": "storages.backends.s3.S3Storage"}}
    AWS_STORAGE_BUCKET_NAME = S3_BUCKET
    AWS_S3_ENDPOINT_URL = os.environ.get("DIARIZE_S3_ENDPOINT") or None
    _checksums: Any = "when_required" if AWS_S3_ENDPOINT_URL else None  # many other services refuse Amazon's newer ones
    AWS_S3_CLIENT_CONFIG = Config(
        connect_timeout=5,
        read_timeout=20,
        retries={"mode": "standard"},
        request_checksum_calculation=_checksums,
        response_checksum_validation=_checksums,
    )
    AWS_S3_MAX_MEMORY_SIZE = 8 << 20  # or a worker would hold a whole download in memory
FILE_UPLOAD_TEMP_DIR = DATA_DIR / "uploads"  # on the same disk, so that a finished upload is moved, not copied
FILE_UPLOAD_TEMP_DIR.mkdir(exist_ok=True)
FILE_UPLOAD_HANDLERS = ["diarize_web.recordings.spooling.SharedSpool", *global_settings.FILE_UPLOAD_HANDLERS]
MAX_RECORDING_BYTES = int(number("DIARIZE_MAX_RECORDING_GB", 16) * 2**30)
MAX_RECORDING_HOURS = number("DIARIZE_MAX_RECORDING_HOURS", 12)
DATA_UPLOAD_MAX_MEMORY_SIZE = 32 << 20  # a revision of 200,000 turns
DATA_UPLOAD_MAX_NUMBER_FILES = 5000  # a project's worth of label files
MANUAL_DIR = BASE_DIR / ("docs" if IS_CHECKOUT else "diarize_web/manual")
STATIC_URL = "/static/"
STATICFILES_DIRS = [BASE_DIR / "static", ("plotly", str(files("plotly") / "package_data"))]
WHITENOISE_USE_FINDERS = True

# Accounts

AUTH_USER_MODEL = "teams.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"
ACCOUNT_ADAPTER = "diarize_web.teams.sign_in.InvitedOnly"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*"]
ACCOUNT_SESSION_REMEMBER = True
# A team often shares one address, so the tight limit is the one on each account.
ACCOUNT_RATE_LIMITS = {"login": "300/m/ip", "login_failed": "60/m/ip,5/5m/key"}

OIDC_ISSUER = os.environ.get("DIARIZE_OIDC_ISSUER", "").rstrip("/")
OIDC_NAME = os.environ.get("DIARIZE_OIDC_NAME") or "single sign-on"
OIDC_OPEN_SIGN_UP = os.environ.get("DIARIZE_OIDC_SIGN_UP") == "open"
if OIDC_ISSUER:
    INSTALLED_APPS.append("allauth.socialaccount.providers.openid_connect")
    SOCIALACCOUNT_ADAPTER = "diarize_web.teams.oidc.Adapter"
    _provider = {
        "provider_id": OIDC_ISSUER,  # stored with each identity, so that another provider's subject 1 is not this one's
        "name": OIDC_NAME,
        "client_id": os.environ.get("DIARIZE_OIDC_CLIENT_ID", ""),
        "secret": os.environ.get("DIARIZE_OIDC_CLIENT_SECRET", ""),
        "settings": {
            "server_url": OIDC_ISSUER,
            "oauth_pkce_enabled": True,
            "token_auth_method": one_of("DIARIZE_OIDC_AUTH_METHOD", "client_secret_basic", "client_secret_post"),
        },
    }
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [_provider]}}

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "style-src": [SELF, UNSAFE_INLINE],  # Plotly styles its figures inline
        "img-src": [SELF, "data:", "blob:"],
        "base-uri": [NONE],
        "object-src": [NONE],
        "frame-ancestors": [NONE],
    }
}

# Jobs

REDIS_URL = service_url("REDIS")
JOB_LEASE_SECONDS = number("DIARIZE_JOB_LEASE_SECONDS", 60)
JOB_TIMEOUT_SECONDS = number("DIARIZE_JOB_TIMEOUT_SECONDS", 1800)  # without any progress
JOB_MEMORY_MB = int(number("DIARIZE_JOB_MEMORY_MB", 4096))
SPEECH_MODEL = os.environ.get("DIARIZE_SPEECH_MODEL", "")  # empty for the default one

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "diarize_web": {"level": "INFO"},
        "django": {"level": "ERROR"},  # it warns of every 4xx reply with its path, and an invitation's is a secret
        "gunicorn.http.wsgi": {"level": "ERROR"},  # it warns of every HEAD, whose body Django leaves to it to drop
    },
}
