#pragma once

#include "tacheo/crs.hpp"
#include "tacheo/errors.hpp"
#include "tacheo/geometries.hpp"
#include "tacheo/georeference.hpp"
#include "tacheo/predicates.hpp"
#include "tacheo/proximity.hpp"
#include "tacheo/runtime.hpp"
#include "tacheo/terrain.hpp"
